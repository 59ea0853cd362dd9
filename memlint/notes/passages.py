"""A note in passages of a few sentences, each short enough to show alone."""

import re
from collections.abc import Iterator

from memlint.notes.document import Document
from memlint.notes.edits import Span
from memlint.notes.sentences import sentence_spans

LONGEST = 500  # characters, unless one sentence has more
_SHORTEST = 160  # with less, a passage goes on into the next paragraph
_OPENS_A_BLOCK = re.compile(r"\s*?\n\s*\n|\s*^(?:[-*+] |\d+[.)] |\|)", re.M)


def passage_spans(document: Document) -> Iterator[Span]:
    """Yield the body's passages. A heading starts one, and a line that ends in a colon keeps what it introduces."""
    text, start = document.text, document.header.body
    headings, end = {heading.start for heading in document.markdown.find("heading")}, start
    for sentence in sentence_spans(document):
        if sentence.start < start or not (said := text[slice(*sentence)].strip()):
            continue
        first = text.index(said[0], sentence.start)
        is_a_break = end - start >= _SHORTEST and text[end - 1] != ":" and _OPENS_A_BLOCK.match(text, end)
        if end == start or is_a_break or first in headings or sentence.end - start > LONGEST:
            if end > start:
                yield Span(start, end)
            start = first
        end = first + len(said)
    if end > start:
        yield Span(start, end)
