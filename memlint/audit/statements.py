"""A file as the statements that it makes, which stay the same however it is wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memlint.notes.document import Document
from memlint.notes.edits import Span
from memlint.notes.secrets import mask

_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_BOUNDARY = re.compile(
    rf"\n(?=[ \t>]*+(?:$|{_MARKER}|[#|@]|<!--|\*\*[^*\n]{{1,40}}:))"  # before a block, or a label such as **Why:**
    r"|(?<![^\n])[ \t]*+[#|@].*"  # after a heading, a table row or an import
    r"|(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!^\d)(?<!^\d\d)(?<!  \d)[.!?][*_\"')]{0,3}(?=\s++[^a-z])"
    r"|[。！？]",
    re.M,
)


class Statement(NamedTuple):
    line: int
    text: str  # on one line, with secrets masked
    exact: str  # the same unmasked, to compare and never to show
    is_field: bool


def statements(document: Document) -> list[Statement]:
    """Sentences, list items and headings; and each line of frontmatter, code and tables."""
    text, masked = document.text, mask(document.text)
    found = []
    for start, end in _spans(document):
        piece = text[start:end]
        if piece.strip(" \t\n-"):
            line, _ = document.position(end - len(piece.lstrip()))
            shown, exact = " ".join(masked[start:end].split()), " ".join(piece.split())
            found.append(Statement(line, shown, exact, start < document.header.body))
    return found


def _spans(document: Document) -> Iterator[Span]:
    text, done = document.text, 0
    by_line = [Span(0, document.header.body), *(Span(*block[:2]) for block in document.markdown.find("block"))]
    for start, end in [*by_line, Span(len(text), len(text))]:
        cuts = [done, *(boundary.end() for boundary in _BOUNDARY.finditer(text, done, start)), start]
        yield from map(Span._make, pairwise(cuts))
        yield from (Span(*line.span()) for line in re.compile(".+").finditer(text, start, end))
        done = end
