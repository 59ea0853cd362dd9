"""Corrections that the user has had to make in more than one session."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memlint.curation.items import Offer
from memlint.hosts.turns import USER, Turn
from memlint.memory.view import View
from memlint.notes.terms import stem
from memlint.notes.text import quoted
from memlint.notes.words import words
from memlint.recall.routing.vocabulary import is_distinctive
from memlint.recall.text_index import TextIndex
from memlint.storage.layout import LIVE

_LONGEST = 300  # characters. A longer prompt is a task
_ALIKE = 0.6  # the share of the shorter correction's words that the other has too
_NOTED = 0.75  # the share of its words that one note must have
_COMPARED = 50  # of the latest corrections that have a word
_CORRECTING = (
    r"(?i)^\W*(?:no+|nope|stop|wrong|again|ne|nein|non|não|нет)\b[,.!:]|\bI (?:already |just )?(?:told|said|asked)\b"
    r"|\bhow many times\b|(?:^|[.,!;:] |please |you )(?:never|always|don['’]?t|do not|stop) \w"
    r"|\buse .{1,40}\b(?:not|instead of)\b|\b(?:niemals|nunca|jamais|nikdy|никогда|всегда)\b|不要|别用|ないで"
)
_FOR_THE_MOMENT = r"(?i)\b(?:never ?mind|yet|for now|right now|this time|don['’]?t worry)\b"
_SCOLDING = frozenset("again already asked instead many nope said stop times told wrong".split())


class _Correction(NamedTuple):
    turn: Turn
    words: dict[str, str]  # its telling ones, by their stems


def unsaved_corrections(view: View, turns: list[Turn]) -> Iterator[Offer]:
    said = (turn for turn in turns if turn.role == USER and not turn.agent and len(turn.text) <= _LONGEST)
    meant = (turn for turn in said if re.search(_CORRECTING, turn.text) and not re.search(_FOR_THE_MOMENT, turn.text))
    for group in sorted(_alike(_Correction(turn, _telling_words(turn.text)) for turn in meant), key=len, reverse=True):
        latest = max(reversed(group), key=lambda correction: correction.turn.time)
        sessions = {correction.turn.session: correction.turn for correction in group}
        counts = Counter(root for correction in group for root in correction.words)
        if len(sessions) > 1 and not _is_noted(view, [word for root, word in latest.words.items() if counts[root] > 1]):
            text = " ".join(latest.turn.text.split())
            summary = f"You said this in {len(sessions)} sessions, and no note has it: {quoted(text, 120)}"
            evidence = tuple(f"{turn.moment:%Y-%m-%d}: {quoted(turn.text, 160)}" for turn in sessions.values())
            yield Offer(summary, evidence, ("--type", "feedback", "--description", text))


def _telling_words(text: str) -> dict[str, str]:
    return {stem(word): word for word in words(text) if is_distinctive(word) and word not in _SCOLDING and stem(word)}


def _alike(corrections: Iterable[_Correction]) -> list[list[_Correction]]:
    """Group the corrections, each with the first that it is much like."""
    groups: list[list[_Correction]] = []
    having: dict[str, list[int]] = defaultdict(list)
    for correction in corrections:
        shared = Counter(number for root in correction.words for number in having[root][-_COMPARED:])
        nearest, count = max(shared.items(), key=lambda pair: pair[1], default=(0, 0))
        if count > 1 and count >= _ALIKE * min(len(correction.words), len(groups[nearest][0].words)):
            groups[nearest].append(correction)
        else:
            for root in correction.words:
                having[root].append(len(groups))
            groups.append([correction])
    return groups


def _is_noted(view: View, shared: list[str]) -> bool:
    for index in map(TextIndex.of, view.layers):
        nearest = [hit.path for hit in index.search(shared, LIVE, limit=3)]
        held = Counter(path for holders in index.holders(shared, nearest).values() for path in holders.anywhere)
        if max(held.values(), default=0) >= _NOTED * len(shared):
            return True
    return False
