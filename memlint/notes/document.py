"""A file's text, and its parts, each parsed at most once and only when asked for."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from memlint.notes.edits import Span, blank, decode
from memlint.notes.fields import text_field
from memlint.notes.limits import MAX_BYTES, Unreadable

if TYPE_CHECKING:
    from memlint.notes.header import Header
    from memlint.notes.markdown import Element, Markdown
    from memlint.notes.secret_formats import Secret


class Document:
    """Raises Unreadable for a file that is not text or is past a limit: at once, or when a part is first parsed."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        if len(data) > MAX_BYTES:
            raise Unreadable(f"it is larger than {MAX_BYTES // 2**20} MiB")
        try:
            self.text = decode(data)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            hint = (
                "it looks like UTF-16"
                if b"\0" in data[:8]
                else f"byte 0x{error.object[error.start]:02X} on line {line}"
            )
            raise Unreadable(f"it is not UTF-8 ({hint})") from None
        if "\0" in self.text:
            raise Unreadable("it is not UTF-8 text (it holds NUL bytes, as UTF-16 and binary files do)")

    def parsed(self) -> Document:
        """Parse every part now, so that a file past a limit raises Unreadable here."""
        self.markdown  # noqa: B018
        return self

    @cached_property
    def masked(self) -> str:
        """The text with its secrets masked, at the same offsets. Cut excerpts from this: half a secret goes unseen."""
        from memlint.notes.secrets import mask

        return mask(self.text, self.secrets)

    @cached_property
    def secrets(self) -> list[Secret]:
        from memlint.notes.secrets import find_secrets

        return list(find_secrets(self.text))

    @cached_property
    def header(self) -> Header:
        from memlint.notes.header import read_header

        return read_header(self.text)

    @cached_property
    def markdown(self) -> Markdown:
        from memlint.notes.markdown import Markdown

        return Markdown(self.text, self.header.body)

    @property
    def title(self) -> str:
        """The `title` field, or else the heading of the whole document. That of a first section is none."""
        fields, headings = self.header.fields, self.markdown.find("heading")
        if "title" in fields or not headings:
            return text_field(fields, "title")
        first, *others = map(self.heading_level, headings)
        signs = (first == 1, first < min(others, default=7), not fields.get("name"))
        is_title = sum(signs) > 1 and (first == 1 or not self.text[self.header.body : headings[0].start].strip())
        return headings[0].text.strip() if is_title else ""

    @property
    def body(self) -> str:
        return self.text[self.header.body :]

    @cached_property
    def lowercase(self) -> str:
        """For quick substring tests. Its offsets can differ from the text's."""
        return self.text.lower()

    @cached_property
    def prose(self) -> str:
        """The text with all but the description and the body's own sentences blanked out."""
        text, header = self.text, self.header
        spans = [Span(*element[:2]) for element in self.markdown.find("block", "code", "html", "url", "wikilink")]
        destinations = ((text.rfind("](", link.start, link.end), link.end) for link in self.markdown.find("link"))
        spans += [Span(start + 1, end) for start, end in destinations if start >= 0]
        spans += self.comments
        if description := header.place("description"):
            quoted = text[description.value : description.value + 1] in ("'", '"')
            spans += [Span(0, description.value + quoted), Span(description.end - quoted, header.body)]
        else:
            spans.append(Span(0, header.body))
        return blank(text, spans)

    @cached_property
    def comments(self) -> list[Span]:
        """HTML comments that stand as blocks, which the host strips before it loads a file."""
        spans = []
        for start, end, *_ in self.markdown.find("html-block"):
            if comment := re.compile(r"(?:\s*<!--.*?-->)+[ \t]*\n?", re.S).match(self.text, start, end):
                spans.append(Span(*comment.span()))
        return spans

    def position(self, offset: int) -> tuple[int, int]:
        """Return an offset's line and column, counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_span(self, offset: int) -> Span:
        """Return the line that holds `offset`, without its line end."""
        starts, line = self._line_starts, bisect_right(self._line_starts, offset)
        return Span(starts[line - 1], starts[line] - 1 if line < len(starts) else len(self.text))

    def heading_level(self, heading: Element) -> int:
        """Return 1 to 6, for an underlined heading too."""
        written = self.text[heading.start : heading.end].strip()
        return len(written) - len(written.lstrip("#")) or (1 if written.endswith("=") else 2)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]
