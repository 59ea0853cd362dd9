"""A file as the statements that it makes, which stay the same however it is wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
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


def statements(document: Document) -> list[Statement]:
    """Sentences, list items and headings; and each line of frontmatter, code and tables."""
    return _read(document, _spans(document))


def lines(document: Document) -> list[Statement]:
    """For a file that is not markdown."""
    return _read(document, _lines(document.text, 0, len(document.text)))


def _read(document: Document, spans: Iterable[Span]) -> list[Statement]:
    text, masked = document.text, mask(document.text)
    found = []
    for start, end in spans:
        piece = text[start:end]
        if piece.strip(" \t\n-"):
            line, _ = document.position(end - len(piece.lstrip()))
            found.append(Statement(line, " ".join(masked[start:end].split()), " ".join(piece.split())))
    return found


def _spans(document: Document) -> Iterator[Span]:
    text, done = document.text, 0
    by_line = [Span(0, document.header.body), *(Span(*block[:2]) for block in document.markdown.find("block"))]
    for start, end in [*by_line, Span(len(text), len(text))]:
        cuts = [done, *(boundary.end() for boundary in _BOUNDARY.finditer(text, done, start)), start]
        yield from map(Span._make, pairwise(cuts))
        yield from _lines(text, start, end)
        done = end


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    return (Span(*line.span()) for line in re.compile(".+").finditer(text, start, end))
