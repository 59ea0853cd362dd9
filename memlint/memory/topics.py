"""Which notes a piece of text is about."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from memlint.memory.memory import Memory
from memlint.notes.signature import unpack_terms
from memlint.notes.terms import terms
from memlint.storage.facts import is_dated
from memlint.storage.layout import NOTE, scope_of

_TOPIC_WEIGHT = 2
_CANDIDATES = 200
_NEAR_THE_BEST = 0.6


class Topics:
    """The notes that a file in `scope` may refer to, compared with a text by TF-IDF cosine."""

    def __init__(self, memory: Memory, scope: str | None) -> None:
        self._signatures = {
            path: memory.signatures[path]
            for path, note in memory.with_role(NOTE).items()
            if scope_of(path) in (None, scope) and not (note.is_listing or note.type == "session" or is_dated(path))
        }
        self._frequency = Counter[int]()
        for signature in self._signatures.values():
            self._frequency.update(set(unpack_terms(signature.terms + signature.topic)))

    def nearest(self, text: str, threshold: float, limit: int) -> list[str]:
        """The best first. A note counts only if the text has a word of its name or description, and one more."""
        wanted = self._vector(terms(text))
        on_topic = Counter[str]()
        for path, signature in self._signatures.items():
            if shared := wanted.keys() & unpack_terms(signature.topic):
                on_topic[path] = round(1000 * sum(map(wanted.__getitem__, shared)))
        scores = {path: self._cosine(wanted, path) for path, _ in on_topic.most_common(_CANDIDATES)}
        bar = max(threshold, _NEAR_THE_BEST * max(scores.values(), default=0))
        return sorted((path for path in scores if scores[path] >= bar), key=lambda path: (-scores[path], path))[:limit]

    def _cosine(self, wanted: dict[int, float], path: str) -> float:
        signature = self._signatures[path]
        own = self._vector(unpack_terms(signature.terms + signature.topic * _TOPIC_WEIGHT))
        shared = own.keys() & wanted.keys()
        return sum(own[term] * wanted[term] for term in shared) if len(shared) > 1 else 0

    def _vector(self, found: Iterable[int]) -> dict[int, float]:
        """Words that no note has are left out, or small talk would drown a transcript's subject."""
        size, frequency = len(self._signatures), self._frequency
        counts = Counter(term for term in found if term in frequency)
        weights = {t: (1 + math.log(n)) * math.log((size + 2) / frequency[t]) for t, n in counts.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
