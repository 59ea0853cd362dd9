"""Where sentences end, and a file as its sentences, which stay the same however it is wrapped."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from memlint.notes.document import Document
from memlint.notes.edits import Span

_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_NEW_BLOCK = rf"(?=[ \t>]*+(?:$|{_MARKER}|[#|@]|<!--|\*\*[^*\n]{{1,40}}:))"  # or a label, such as **Why:**
_OWN_LINE = r"[ \t]*+[#|@].*"  # a heading, a table row or an import
_BLOCK_END = rf"\n{_NEW_BLOCK}|(?<![^\n]){_OWN_LINE}"
_AFTER_A_STOP = (
    r"(?<=[.!?])(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!^\d.)(?<!^\d\d.)(?<!  \d.)[*_\"')]{0,3}(?=\s++[^a-z]|\s*\Z)"
    r"|(?<=[。！？])"
)
# Each pattern opens with a set of characters, which lets the engine skip ahead.
_FULL_STOP = rf"[.!?。！？](?:{_AFTER_A_STOP})"
_SENTENCE_END = rf"(?m)[\n.!?。！？](?:(?<=\n)(?:(?P<line>{_OWN_LINE})|{_NEW_BLOCK})|{_AFTER_A_STOP})"
# Finer, for comparing claims: a semicolon or a label ends one too.
CLAUSE_END = r"[.!?;:\n。！？；](?:(?<=[.!?;])(?![^\s*])|(?<=:)\*\*|(?<=\n)(?! *[a-z(`]| +[A-Z])|(?<=[。！？；]))"


class Sentence(NamedTuple):
    line: int
    text: str  # on one line, with secrets masked
    exact: str  # the same unmasked, to compare and never to show


def sentences(document: Document) -> list[Sentence]:
    """Return sentences, list items and headings; and each line of frontmatter, code and tables."""
    return _read(document, sentence_spans(document))


def line_by_line(document: Document) -> list[Sentence]:
    """Return each line as a sentence, for a file that is not markdown."""
    return _read(document, _lines(document.text, 0, len(document.text)))


def surroundings(text: str, start: int, end: int, reach: int) -> tuple[str, str, str]:
    """Return what stands before a span in its paragraph, and before and after it in its sentence, within reach."""
    first, last = max(0, start - reach), end + reach
    blocks = (boundary.end() for boundary in re.compile(f"(?m){_BLOCK_END}").finditer(text, first, last))
    opening = max((at for at in blocks if at <= start), default=first)
    stops = [stop.span() for stop in re.compile(f"(?m){_FULL_STOP}").finditer(text, opening, last)]
    block_end = re.compile(f"(?m){_BLOCK_END}").search(text, end, last)
    closing = min([block_end.start() if block_end else last, *(at for at, _ in stops if at >= end)])
    return text[opening:start], text[max([opening, *(at for _, at in stops if at <= start)]) : start], text[end:closing]


def _read(document: Document, spans: Iterable[Span]) -> list[Sentence]:
    text, masked = document.text, document.masked
    found = []
    for start, end in spans:
        piece = text[start:end]
        if piece.strip(" \t\n-"):
            line, _ = document.position(end - len(piece.lstrip()))
            found.append(Sentence(line, " ".join(masked[start:end].split()), " ".join(piece.split())))
    return found


def sentence_spans(document: Document) -> Iterator[Span]:
    text, done = document.text, 0
    by_line = [Span(0, document.header.body), *(Span(*block[:2]) for block in document.markdown.find("block"))]
    for start, end in [*by_line, Span(len(text), len(text))]:
        cuts = [done, *sentence_ends(text, done, start), start]
        yield from map(Span._make, pairwise(cuts))
        yield from _lines(text, start, end)
        done = end


def sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    """Yield where each sentence, list item and heading ends in some prose."""
    if first_line := re.compile(rf"(?<![^\n]){_OWN_LINE}").match(text, start, end):
        yield (start := first_line.end())
    for boundary in re.compile(_SENTENCE_END).finditer(text, start, end):
        if boundary.lastgroup:
            yield boundary.start("line")
        yield boundary.end()


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    return (Span(*line.span()) for line in re.compile(".+").finditer(text, start, end))
