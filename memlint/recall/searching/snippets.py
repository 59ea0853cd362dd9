"""The part of a text that shows why it was found."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import islice
from typing import NamedTuple

WIDTH = 220  # characters
_LEAD = 60  # kept before the first match
_MAX_MATCHES = 2_000
_ENDINGS = r"(?<=\w{3})(?:ations?|ments?|ings?|ies|ed|es|ly|[sey])$"


class Snippet(NamedTuple):
    text: str
    line: int


@cache
def word_pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    """Matches the terms' words, roughly as the index's stemmer does, with a group for each."""
    stems = sorted({re.sub(_ENDINGS, "", word) for term in terms for word in term.split()}, key=len, reverse=True)
    return re.compile("|".join(map(_one_word, stems)) or "(?!)")


def snippet(text: str, terms: list[str], start: int = 0) -> Snippet:
    """From after `start` if a word matches there, since a note's header says less than its body."""
    pattern = word_pattern(tuple(terms))
    at = _densest(pattern, text, start)
    if at is None and (at := _densest(pattern, text[:start], 0)) is not None:
        text, start = text[: text.find("\n", at)], 0
    at = len(text) - len(text[start:].lstrip()) if at is None else at
    line_start = max(start, text.rfind("\n", 0, at) + 1)
    begin = line_start
    if at - line_start > _LEAD and len(text) - line_start > WIDTH:
        begin = max(at - _LEAD, text.find(" ", at - _LEAD, at) + 1)
    shown = " ".join(text[begin : begin + 4 * WIDTH].split())
    if len(shown) > WIDTH:
        space = shown.rfind(" ", WIDTH - 20, WIDTH)
        shown = f"{shown[: space if space > 0 else WIDTH]}…"
    return Snippet(f"…{shown}" if begin > line_start else shown, text.count("\n", 0, at) + 1)


def _one_word(stem: str) -> str:
    if not stem.isascii():
        return f"((?i:{re.escape(stem)}))"
    # It starts a word, or a hump of an identifier. Only a longer stem takes endings.
    return rf"((?:(?<![A-Za-z0-9])|(?=[A-Z]))(?i:{stem}){'[a-z]*' if len(stem) > 2 else '(?![a-z])'})"


def _densest(pattern: re.Pattern[str], text: str, start: int) -> int | None:
    """The start of the stretch that holds the most different words."""
    matches = list(islice(pattern.finditer(text, start), _MAX_MATCHES))
    window, best, most, end = Counter[int | None](), None, 0, 0
    for match in matches:
        while end < len(matches) and matches[end].start() < match.start() + WIDTH - _LEAD:
            window[matches[end].lastindex] += 1
            end += 1
        if (different := len(+window)) > most:
            best, most = match.start(), different
        window[match.lastindex] -= 1
    return best
