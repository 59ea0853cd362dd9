"""Whether a note shares enough words with what was said. BM25 can't tell: some note always ranks first."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from string import punctuation

from memlint.notes.symbols import is_symbol
from memlint.notes.words import fold
from memlint.recall.query import terms
from memlint.recall.routing.vocabulary import is_distinctive
from memlint.recall.routing.work_context import Topic
from memlint.recall.statistics import FEW, relative_rarity
from memlint.recall.text_index import TextIndex
from memlint.storage.facts import Note

_CONVINCING = 0.6
_IN_BODY = 0.5  # what a word counts for there, against one in the title or description
_USUAL_LENGTH = 1500  # tokens; a longer body holds more words by chance
_QUOTED = 3


class Overlap:
    def __init__(
        self, index: TextIndex, files: Mapping[str, Note], topics: list[Topic], among: Collection[str]
    ) -> None:
        self._files = files
        self._among = among
        # In lowercase, so that "GitHub" is one word and not three.
        self._said = {topic: list(filter(is_distinctive, terms(topic.text.lower()))) for topic in topics if among}
        self._holders = index.holders({term for said in self._said.values() for term in said}, among)
        counts = {term: index.count(term) for term in self._holders}
        self._rarity = {term: self._rarity_of(count) for term, count in counts.items()}
        symbols = {fold(name) for topic in topics for name in re.findall(r"\w+", topic.text) if is_symbol(name)}
        rare = [holders for term, holders in self._holders.items() if term in symbols and counts[term] <= FEW]
        self._naming = {path for holders in rare for path in holders.anywhere}
        # Many notes touch on a project's main subjects, but few have one as their title.
        self._head_rarity = {
            term: self._rarity_of(math.sqrt(counts[term] * index.count(term, in_head=True)))
            for term, holders in self._holders.items()
            if holders.in_head
        }

    def convinces(self, path: str) -> bool:
        """Return whether a note has enough of the words, or is one of the few to name a symbol among them."""
        return path in self._naming or any(self._strength(path, topic) >= _CONVINCING for topic in self._said)

    def reason(self, path: str) -> str:
        if path not in self._among:
            return ""
        topic = max(self._said, key=lambda topic: self._strength(path, topic))
        held = [term for term in self._said[topic] if path in self._holders[term].anywhere]
        held.sort(key=lambda term: (path not in self._holders[term].in_head, -self._rarity[term]))
        typed = {fold(word): word.strip(punctuation) for word in topic.text.split()}
        quoted = ", ".join(f'"{typed.get(term, term)}"' for term in first_few(held))
        return f"has {quoted}, from {topic.origin}" if held else ""

    def _strength(self, path: str, topic: Topic) -> float:
        """Return how much the note has of what was said, less for all that it lacks.

        One rare word in a title convinces if it is all that was said. So do two among four, and four among twelve.
        """
        in_body = _IN_BODY * min(1.0, math.sqrt(_USUAL_LENGTH / max(1, self._files[path].tokens)))
        shared = total = 0.0
        for term in self._said[topic]:
            holders = self._holders[term]
            rarity = self._head_rarity[term] if path in holders.in_head else self._rarity[term]
            shared += rarity * (1 if path in holders.in_head else in_body if path in holders.anywhere else 0)
            total += rarity
        return shared * math.pow(shared / total, 1.5) if total else 0.0

    def _rarity_of(self, count: float) -> float:
        return math.sqrt(relative_rarity(count, len(self._files)))


def first_few(found: Iterable[str]) -> list[str]:
    """Return the first few terms, without those that only repeat a part of another."""
    shown: list[str] = []
    for term in found:
        if len(shown) < _QUOTED and not any(set(term.split()) & set(other.split()) for other in shown):
            shown.append(term)
    return shown
