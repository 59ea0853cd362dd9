"""The one way out for text: mask it, spell out what is hidden, format it, and write it as UTF-8."""

import json
import os
import re
import sys
from collections.abc import Callable
from typing import TextIO, TypeVar

from memlint.notes.secrets import mask
from memlint.notes.text import on_one_line, sanitize, spell_out
from memlint.records import map_text, plain

T = TypeVar("T")

PUBLIC_FORMATS = ("github", "gitlab", "sarif", "markdown")  # made for places that others read
_DATA_FORMATS = ("json", "gitlab", "sarif")
_SEVERAL_LINES = ("", "text", "diff", "doc", "rows", "passage")  # the fields whose line ends are their own


class Output:
    def __init__(self, format: str = "text") -> None:
        self.format = format

    def emit(self, result: T, **formats: Callable[[T], object]) -> None:
        """Print a result, by the function given for this format. JSON needs none, if the result is its data."""
        text = formatted(result, {"json": plain, **formats}[self.format], as_data=self.format in _DATA_FORMATS)
        self._write(text if not text or self.format == "csv" else f"{text}\n", sys.stdout)

    def say(self, message: str) -> None:
        self._write(f"{sanitize(message)}\n", sys.stdout)

    def warn(self, message: str, label: str = "") -> None:
        """Print to stderr. `label` is memlint's own, and may be styled."""
        self._write(f"{label}{sanitize(message)}\n", sys.stderr)

    def show_progress(self, what: str, done: int, total: int) -> None:
        """Keep one line on a terminal up to date, and clear it once the work is done."""
        self._write("\r\x1b[K" + (f"{what}: {done / total:.0%}" if done < total else ""), sys.stderr)

    def send(self, document: str) -> None:
        """Print a whole document that `formatted` or `sanitize` has made fit already."""
        self._write(document, sys.stdout)

    def _write(self, text: str, stream: TextIO | None) -> None:
        if stream is not None:  # the caller may have closed it
            is_styled = stream.isatty() and not os.environ.get("NO_COLOR")
            stream.buffer.write((text if is_styled else unstyled(text)).encode(errors="backslashreplace"))
            stream.buffer.flush()


def formatted(result: T, render: Callable[[T], object], as_data: bool = False) -> str:
    """Return a result as `render` puts it. A renderer gets only safe text, so none has to mask or escape."""
    if as_data:  # JSON is written in ASCII, which hides nothing
        return json.dumps(plain(render(map_text(result, lambda text, _: mask(text), paths=True))), indent=2)
    return str(render(escaped(result)))


def escaped(result: T) -> T:
    """Return a result with its secrets masked, and with what a reader can't see spelt out."""

    def escape(text: str, field: str) -> str:
        text = spell_out(mask(text))
        return text if field in _SEVERAL_LINES else on_one_line(text)

    return map_text(result, escape, paths=True)


def unstyled(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text) if "\x1b" in text else text
