"""Text that is safe and readable on a terminal."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}
# Control characters could drive the terminal; the others are invisible or reorder the line.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e01ef]"


def safe(text: str) -> str:
    """One line of a user's text, with what a terminal would act on or hide spelt out."""
    return safe_lines(text).replace("\n", "<U+000A>")


def safe_lines(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: f"<U+{ord(match[0]):04X}>", text.replace("\r\n", "\n"))


def width(text: str) -> int:
    """Terminal cells."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def style(text: str, **how: Any) -> str:
    """Imports click late, since an agent's hook needs `safe` and can't afford it."""
    import click

    return click.style(text, **how)


def bold(text: str) -> str:
    return style(text, bold=True)


def dim(text: str) -> str:
    return style(text, dim=True)


def coloured(text: str, severity: str) -> str:
    return style(text, fg=COLOURS[severity], bold=True)


def table(header: Sequence[str], rows: Sequence[Sequence[str | int]], indent: str = "  ") -> list[str]:
    """Aligned lines, with numbers to the right."""
    cells = [list(header), *([f"{cell:,}" if isinstance(cell, int) else safe(cell) for cell in row] for row in rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[column], int) for row in rows) for column in range(len(header))]

    def line(row: list[str]) -> str:
        pads = [" " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)]
        aligned = (pad + cell if right else cell + pad for cell, pad, right in zip(row, pads, numeric, strict=True))
        return (indent + "  ".join(aligned)).rstrip()

    return [dim(line(cells[0])), *map(line, cells[1:])]


def diff(patch: str) -> str:
    """A unified diff, coloured and with secrets masked."""
    from memlint.notes.secrets import mask

    lines = safe_lines(patch).split("\n")
    # Masked without the signs, so that a key that spans lines is still recognised.
    masked = mask("\n".join(line[1:] for line in lines)).split("\n")
    colours = {"+": "green", "-": "red", "@": "cyan"}
    shown = (line[:1] + rest for line, rest in zip(lines, masked, strict=True))
    return "\n".join(style(line, fg=colours[line[0]]) if line[:1] in colours else line for line in shown)
