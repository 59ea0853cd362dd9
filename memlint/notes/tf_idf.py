"""Weighing words by how rare they are among some notes."""

import math
from collections import Counter
from collections.abc import Collection, Iterable

from memlint.notes.signature import Signature, unpack_terms

Vector = dict[int, float]  # of length 1

_TOPIC_WEIGHT = 2
_SMOOTHING = 20  # so that in a store of two notes the words that they share still count


class TfIdf:
    def __init__(self, signatures: Collection[Signature]) -> None:
        self._size = len(signatures)
        self._frequency = Counter[int]()
        for signature in signatures:
            self._frequency.update(set(unpack_terms(signature.terms + signature.topic)))

    def of_note(self, signature: Signature) -> Vector:
        return self._weigh(unpack_terms(signature.terms + signature.topic * _TOPIC_WEIGHT))

    def of_text(self, terms: Iterable[int]) -> Vector:
        """Weigh only the words that some note has, or small talk would drown a transcript's subject."""
        return self._weigh(term for term in terms if term in self._frequency)

    def _weigh(self, terms: Iterable[int]) -> Vector:
        size, frequency = self._size + _SMOOTHING, self._frequency
        weights = {t: (1 + math.log(n)) * math.log(size / (frequency[t] + 1)) for t, n in Counter(terms).items()}
        length = math.hypot(*weights.values()) or 1
        return {term: weight / length for term, weight in weights.items()}


def cosine(first: Vector, second: Vector) -> float:
    return sum(first[term] * second[term] for term in first.keys() & second.keys())
