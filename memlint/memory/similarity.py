"""Notes that say the same, or the opposite."""

from __future__ import annotations

import math
import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from memlint.memory.facts import Note, is_dated
from memlint.memory.graph import stem_of
from memlint.memory.layout import NOTE, Store
from memlint.memory.pairs import CROWD, Judge, matches, some_pairs
from memlint.notes.links import SUPERSEDES
from memlint.notes.signature import disagree, shingles, statements, terms, unpack_hashes, unpack_terms
from memlint.notes.words import fold

if TYPE_CHECKING:
    from memlint.memory.memory import Memory

VERBATIM = 0.85  # the share of word pairs that a near-verbatim copy has in common
_SHARED_TOPIC = 0.25  # the share of topic words that makes two notes worth comparing in full
_SHORT, _LONG = 60, 500  # in terms
_TOPIC_WEIGHT = 2
_SAMPLE = 1000  # notes that are enough to tell common words from rare ones
_MAX_CLAIMANTS = 4  # a sentence that more notes share is a template's

Pair = tuple[str, str]


class Duplicate(NamedTuple):
    pair: Pair
    shared: str  # name, description or text


class Conflict(NamedTuple):
    claim: int
    sides: tuple[tuple[str, tuple[int, int]], ...]  # each note, and the span of its statement

    @property
    def pair(self) -> Pair:
        return self.sides[0][0], self.sides[1][0]


class Similarity:
    """Comparisons among the current notes of one store."""

    def __init__(self, memory: Memory, store: Store, notes: dict[str, Note]) -> None:
        self._memory = memory
        self._store = store
        self._notes = notes
        self._signatures = memory.signatures
        self._vectors: dict[str, dict[int, float]] = {}
        self._shingles = lru_cache(64)(lambda path: shingles(unpack_terms(self._signatures[path].terms)))

    @cached_property
    def duplicates(self) -> list[Duplicate]:
        found: dict[Pair, str] = {}
        for field in ("name", "description"):
            values = {path: getattr(note, field) for path, note in self._notes.items()}
            for paths in _sharing(values):
                found |= {pair: field for pair in some_pairs(paths) if field == "name" or not self._are_dated(pair)}
        keys = {path: unpack_hashes(self._signatures[path].copies) for path in self._notes}
        is_copy = lru_cache(None)(self._is_copy)
        copies = self._matches("copies", keys, lambda _, paths: filter(is_copy, some_pairs(paths)))
        found |= {pair: "text" for pairs in copies.values() for pair in pairs}
        return [Duplicate(*item) for item in sorted(found.items())]

    @cached_property
    def similar(self) -> dict[Pair, float]:
        """The pairs whose topics overlap, with a score for how well all their words agree."""
        keys = {path: unpack_terms(self._signatures[path].topic) for path in self._notes}
        topic = lru_cache(None)(lambda path: frozenset(keys[path]))

        def judge(_: int, paths: list[str]) -> Iterator[Pair]:
            for first, second in combinations(paths, 2) if len(paths) <= CROWD else ():
                shared = len(topic(first) & topic(second))
                if shared >= 2 and 2 * shared >= _SHARED_TOPIC * (len(keys[first]) + len(keys[second])):
                    yield first, second

        candidates = {pair for pairs in self._matches("topics", keys, judge).values() for pair in pairs}
        candidates -= {duplicate.pair for duplicate in self.duplicates}
        return {pair: self._score(pair) for pair in sorted(candidates) if not self.is_series(pair)}

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Statements that match but for a number, a negation or the thing chosen."""
        keys = {path: unpack_hashes(self._signatures[path].claims) for path in self._notes}

        def judge(claim: int, paths: list[str]) -> Iterator[Pair]:
            if len(paths) <= CROWD:
                wording = {p: unpack_hashes(self._signatures[p].wordings)[keys[p].index(claim)] for p in paths}
                yield from (pair for pair in combinations(paths, 2) if wording[pair[0]] != wording[pair[1]])

        found = (
            self._confirm(claim, pair)
            for claim, pairs in self._matches("claims", keys, judge).items()
            if len({path for pair in pairs for path in pair}) <= _MAX_CLAIMANTS
            for pair in pairs
            if not self.is_series(pair)
        )
        return sorted(filter(None, found))

    def is_series(self, pair: Pair) -> bool:
        """Dated or numbered notes, which look alike by design."""
        first, second = (re.sub(r"\d+[a-z]?\b", "0", fold(stem_of(path))) for path in pair)
        return self._are_dated(pair) or (first == second and "0" in first and stem_of(pair[0]) != stem_of(pair[1]))

    def cosine(self, pair: Pair) -> float:
        first, second = map(self._vector, pair)
        return sum(first[term] * second[term] for term in first.keys() & second.keys())

    def _score(self, pair: Pair) -> float:
        """Long pages on one subject share many words by chance, and short paraphrases share few."""
        sizes = [len(unpack_terms(self._signatures[path].terms)) for path in pair]
        return self.cosine(pair) * (1.25 if max(sizes) <= _SHORT else 0.85 if min(sizes) >= _LONG else 1)

    def _confirm(self, claim: int, pair: Pair) -> Conflict | None:
        """Read the two statements themselves."""
        documents = [self._memory.document(path) for path in pair]
        spans = [list(statements(document, claim)) for document in documents]
        first, second = (
            [document.text[slice(*span)] for span in own] for document, own in zip(documents, spans, strict=True)
        )
        # A note that makes the claim in several ways lists cases, and states no single fact.
        if any(len({tuple(terms(text)) for text in own}) != 1 for own in (first, second)):
            return None
        if not disagree(first[0], second[0]):
            return None
        return Conflict(
            claim, tuple((path, (own[-1].start, own[-1].end)) for path, own in zip(pair, spans, strict=True))
        )

    def _are_dated(self, pair: Pair) -> bool:
        return all(map(is_dated, pair))

    def _is_copy(self, pair: Pair) -> bool:
        first, second = (self._signatures[path] for path in pair)
        if first.terms == second.terms:
            return True
        ours, theirs = map(self._shingles, pair)
        if 2 * len(ours & theirs) < VERBATIM * (len(ours) + len(theirs)) or self.is_series(pair):
            return False
        # Statements that differ only in a number or a negation are a conflict: a merge would hide it.
        said = dict(zip(unpack_hashes(first.claims), unpack_hashes(first.wordings), strict=True))
        heard = zip(unpack_hashes(second.claims), unpack_hashes(second.wordings), strict=True)
        return all(said.get(claim, wording) == wording for claim, wording in heard)

    def _matches(self, name: str, keys: dict[str, array[int]], judge: Judge) -> dict[int, list[Pair]]:
        return matches(self._memory, f"{name} {self._store.root!a}", keys, judge)

    def _vector(self, path: str) -> dict[int, float]:
        if path not in self._vectors:
            signature = self._signatures[path]
            counts = Counter(unpack_terms(signature.terms + signature.topic * _TOPIC_WEIGHT))
            size, frequency = self._frequencies
            # Smoothed, so that in a store of two notes the words that they share still count.
            weights = {t: (1 + math.log(n)) * math.log((size + 20) / (frequency[t] + 1)) for t, n in counts.items()}
            length = math.hypot(*weights.values()) or 1
            self._vectors[path] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[path]

    @cached_property
    def _frequencies(self) -> tuple[int, Counter[int]]:
        sample = sorted(self._notes)[:: -(-len(self._notes) // _SAMPLE)]
        frequency = Counter[int]()
        for path in sample:
            signature = self._signatures[path]
            frequency.update(set(unpack_terms(signature.terms + signature.topic)))
        return len(sample), frequency


def compare_stores(memory: Memory) -> list[Similarity]:
    """Session logs, lists of links and superseded notes repeat others by design, and are left out."""
    replaced = {
        edge.target
        for path, note in memory.notes.items()
        if "supersedes" in note.fields
        for edge in memory.graph.edges(path)
        if edge.link.kind == SUPERSEDES
    }
    by_store: dict[Store | None, dict[str, Note]] = {}
    places = memory.places
    for path, note in memory.with_role(NOTE).items():
        if not (
            note.is_listing
            or note.type == "session"
            or path in replaced
            or (note.fields and note.status == "superseded")
        ):
            by_store.setdefault(places[path].store, {})[path] = note
    return [Similarity(memory, store, notes) for store, notes in by_store.items() if store and len(notes) > 1]


def _sharing(values: dict[str, str]) -> Iterable[list[str]]:
    """The groups of paths whose values are the same but for case, separators and a full stop."""
    joined = unicodedata.normalize("NFC", "\n".join(values.values())).casefold().replace("_", " ").replace("-", " ")
    folded = f"{joined}\n".replace(".\n", "\n").split("\n")[:-1]
    repeated = {value for value, count in Counter(folded).items() if count > 1 and value}
    groups: dict[str, list[str]] = {}
    for path, value in zip(values, folded, strict=True) if repeated else ():
        if value in repeated:
            groups.setdefault(value, []).append(path)
    return map(sorted, groups.values())
