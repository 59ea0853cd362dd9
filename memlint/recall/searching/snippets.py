"""The part of a text that shows why it was found."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from memlint.recall.languages import stems
from memlint.recall.query import languages_in

WIDTH = 220  # characters
_LEAD = 60  # kept before the first match
_PHRASE_WORDS = 12  # are enough to find it by
_MAX_MATCHES = 2_000
_ENDINGS = r"(?<=\w{3})(?:ations?|ments?|ings?|ies|ed|es|ly|[sey])$"
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?=[A-Z][a-z]))"  # or a hump of an identifier


class Snippet(NamedTuple):
    text: str
    line: int


class _Stretch(NamedTuple):
    words: int  # different ones of the query
    start: int


@cache
def word_pattern(terms: tuple[str, ...], languages: tuple[str, ...] = ()) -> re.Pattern[str]:
    """Return a pattern for the terms' words, roughly as the index's stemmer reads them, with a group for each."""
    roots = {_root(word, languages) for term in terms for word in term.split()}
    ordered = sorted(roots, key=lambda stem: (-len(stem), stem))
    # Only a longer stem takes endings.
    latin = [f"({stem}[a-z]*)" if len(stem) > 2 else f"({stem})(?![a-z])" for stem in ordered if stem.isascii()]
    others = [f"(?i:({re.escape(stem)}))" for stem in ordered if not stem.isascii()]
    return re.compile("|".join([f"{_WORD_START}(?ai:{'|'.join(latin) or '(?!)'})", *others]))


def snippet(text: str, terms: list[str], body: int = 0, phrases: Sequence[str] = ()) -> Snippet:
    """Return where a phrase is, or else the stretch with the most of the terms.

    One in the header, which ends at `body`, must have more to win.
    """
    for phrase in phrases:
        if quoted := re.compile(r"(?i)" + r"[\W_]+".join(phrase.split()[:_PHRASE_WORDS])).search(text, body):
            return Snippet(_around(text, quoted.start()), text.count("\n", 0, quoted.start()) + 1)
    pattern = word_pattern(tuple(terms), tuple(languages_in(text)))
    best, end = _densest(pattern, text, body), len(text)
    # A name only repeats the path, so it is shown only if nothing else matches.
    fields = sorted(re.finditer(r".+", text[:body]), key=lambda field: field[0].startswith("name:"))
    for field in fields:
        if best.words and field[0].startswith("name:"):
            break
        if (found := _densest(pattern, field[0], 0)).words > best.words:
            best, end = found._replace(start=field.start() + found.start), field.end()
    return Snippet(_around(text[:end], best.start), text.count("\n", 0, best.start) + 1)


def _root(word: str, languages: tuple[str, ...]) -> str:
    """Return the start of a word that its other forms share."""
    # A stem may be spelt otherwise than its word, as `haus` is for `häuser`.
    roots = [word[: len(stem)] for stem in stems(word, languages) if len(stem) > 2]
    return min([re.sub(_ENDINGS, "", word), *roots], key=len)


def _around(text: str, at: int) -> str:
    begin = line_start = text.rfind("\n", 0, at) + 1
    if at - line_start > _LEAD and len(text) - line_start > WIDTH:
        begin = max(at - _LEAD, text.find(" ", at - _LEAD, at) + 1)
    shown = " ".join(text[begin : begin + 4 * WIDTH].split())
    if len(shown) > WIDTH:
        space = shown.rfind(" ", WIDTH - 20, WIDTH)
        shown = f"{shown[: space if space > 0 else WIDTH]}…"
    return f"…{shown}" if begin > line_start else shown


def _densest(pattern: re.Pattern[str], text: str, start: int) -> _Stretch:
    """Return the stretch with the most different words, or the start of the text if none matches."""
    matches = list(islice(pattern.finditer(text, start), _MAX_MATCHES))
    best, window, end = _Stretch(0, len(text) - len(text[start:].lstrip())), Counter[int | None](), 0
    for match in matches:
        while end < len(matches) and matches[end].start() < match.start() + WIDTH - _LEAD:
            window[matches[end].lastindex] += 1
            end += 1
        if (words := len(+window)) > best.words:
            best = _Stretch(words, match.start())
        window[match.lastindex] -= 1
    return best
