"""A note in passages of a few sentences, each short enough to show alone. It imports no parser, for a hook's sake."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from memlint.notes.edits import Span
from memlint.notes.sentences import sentence_ends

LONGEST = 500  # characters, unless one sentence has more
_SHORTEST = 120  # with less, a passage goes on into the next paragraph
_HEADER = r"(?s)\s*---[ \t]*\n.*?\n(?:-{3,}|\.{3})[ \t]*(?:\n|$)"
_OPENS_A_BLOCK = r"[ \t]*\n[ \t]*(?:\n|[-*+] |\d+[.)] |\|)"


def body_start(text: str) -> int:
    """Return where the frontmatter ends, near enough for an excerpt."""
    return header.end() if (header := re.match(_HEADER, text)) else 0


def passage_spans(text: str) -> Iterator[Span]:
    """Yield the body's passages. A heading starts one, and a line that ends in a colon keeps what it introduces."""
    start = end = body_start(text)
    cuts = chain([start], sentence_ends(text, start, len(text)), [len(text)])
    opens_a_block, is_in_code = re.compile(_OPENS_A_BLOCK).match, False
    for before, after in pairwise(cuts):
        if not (said := text[before:after].strip()):
            continue
        first = text.index(said[0], before)
        is_a_break = said[0] == "#" or (end - start >= _SHORTEST and text[end - 1] != ":" and opens_a_block(text, end))
        if end == start or (is_a_break and not is_in_code) or after - start > LONGEST:
            if end > start:
                yield Span(start, end)
            start = first
        end = first + len(said)
        is_in_code ^= said.count("```") % 2 == 1
    if end > start:
        yield Span(start, end)
