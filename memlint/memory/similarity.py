"""Notes that say the same."""

import re
from collections.abc import Iterator, Set
from functools import cache, cached_property, lru_cache
from heapq import nsmallest
from itertools import chain, combinations, filterfalse, product
from typing import NamedTuple

from memlint.memory.lifecycle import is_live, only_proposes_to_supersede, successors
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.pairs import Group, Match, Pair, matches, some_pairs
from memlint.memory.siblings import are_siblings
from memlint.notes.records import is_dated
from memlint.notes.signature import (
    COPY,
    LABEL,
    TOPIC,
    folded_label,
    kind_of,
    shingles,
    unpack_terms,
)
from memlint.notes.tf_idf import TfIdf, cosine
from memlint.notes.words import fold
from memlint.storage.cache import digest
from memlint.storage.facts import PAIR_KEYS, PairKeys
from memlint.storage.layout import Role, Store, stem_of

VERBATIM = 0.85  # the share of word pairs that a near-verbatim copy has in common
_RETOUCHED, _FEW_WORDS = 0.7, range(12, 40)
_SHARED_TOPIC = 0.25  # the share of topic words that makes two notes worth comparing in full
_SHARED_WORDS = 0.22  # and of all their words
_SHORT, _LONG = 60, 500  # in terms
_SAMPLE = 500  # notes that are enough to tell common words from rare ones


class Duplicate(NamedTuple):
    pair: Pair
    shared: str  # name, description or text


class Similarity:
    """Comparisons among the current notes of one store."""

    def __init__(self, memory: Memory, store: Store, notes: list[str]) -> None:
        self._memory = memory
        self._store = store
        self._notes = notes
        self._signature = memory.signatures.__getitem__
        # A pair comes up under each key that it shares.
        self._topic = cache(self._read_topic)
        self._vector = cache(lambda path: self._weights.of_note(self._signature(path)))
        self._is_copy = cache(self._compare_text)
        self._shingles = lru_cache(64)(lambda path: shingles(unpack_terms(self._signature(path).terms)))

    @cached_property
    def duplicates(self) -> list[Duplicate]:
        found: dict[Pair, str] = dict(sorted(self._found(LABEL)))
        found |= dict.fromkeys(self._found(COPY), "text")
        return [Duplicate(*item) for item in sorted(found.items()) if not are_siblings(self._memory, item[0])]

    def similar(self, paths: Set[str]) -> dict[Pair, float]:
        """Return the pairs with one of `paths` whose topics overlap, with a score for how well their words agree."""
        pairs = sorted(self._found(TOPIC) - {duplicate.pair for duplicate in self.duplicates})
        pairs = [pair for pair in pairs if not (paths.isdisjoint(pair) or are_siblings(self._memory, pair))]
        if not pairs:
            return {}
        inputs = "\0".join(map(self._memory.tables.key, chain(self._sample, *pairs)))
        name, memos = f"scores {self._store.root!a}", self._memory.layer.cache
        return dict(
            zip(pairs, memos.remember(name, digest(inputs), lambda: list(map(self._score, pairs))), strict=True)
        )

    def cosine(self, pair: Pair) -> float:
        """Return how well two notes' words agree, by TF-IDF."""
        return cosine(*map(self._vector, pair))

    def _found(self, kind: int) -> set[Match]:
        return {match for key, found in self._matches.items() if kind_of(key) == kind for match in found}

    @cached_property
    def _matches(self) -> dict[int, list[Match]]:
        name, superseded = f"matches {self._store.root!a}", sorted(successors(self._memory))
        return self._memory.tables.remember(name, self._find_matches, superseded)

    @cached_property
    def _keys(self) -> dict[str, PairKeys]:
        return self._memory.tables.records(PAIR_KEYS, PairKeys)

    def _find_matches(self) -> dict[int, list[Match]]:
        judges, records = {COPY: self._copies, TOPIC: self._same_topics, LABEL: self._same_labels}, self._keys
        return matches(
            self._memory,
            ascii(self._store.root),
            {path: records[path].keys for path in self._notes},
            judge=lambda group: judges[kind_of(group.key)](group),
            ignores_crowd=lambda key: kind_of(key) == TOPIC,  # a common word says nothing
        )

    def _same_labels(self, group: Group) -> Iterator[Match]:
        groups: dict[tuple[str, str], list[str]] = {}
        for path, field in product(group.paths, ("name", "description")):
            if label := folded_label(getattr(self._memory.notes[path], field)):
                groups.setdefault((field, label), []).append(path)
        for (field, _), paths in groups.items():
            yield from ((pair, field) for pair in some_pairs(paths) if field == "name" or not _are_dated(pair))

    def _copies(self, group: Group) -> Iterator[Match]:
        return iter(group.pairs_that(self._is_copy))

    def _compare_text(self, pair: Pair) -> bool:
        first, second = (self._signature(path) for path in pair)
        if first.terms == second.terms:
            return True
        in_order = _overlap(*map(self._shingles, pair))
        if in_order < _RETOUCHED or _are_dated(pair):
            return False
        # In a short note each changed word costs two of few pairs, so its words are compared too.
        ours, theirs = (set(unpack_terms(signature.terms)) for signature in (first, second))
        if in_order < VERBATIM and (len(ours) not in _FEW_WORDS or _overlap(ours, theirs) < VERBATIM):
            return False
        # Statements that differ only in a number or a negation are a conflict: a merge would hide it.
        said = first.wording_of()
        return all(said.get(claim, wording) == wording for claim, wording in second.wording_of().items())

    def _same_topics(self, group: Group) -> Iterator[Match]:
        for (first, ours), (second, theirs) in combinations([(path, self._topic(path)) for path in group.paths], 2):
            if len(ours & theirs) > 1 and _overlap(ours, theirs) >= _SHARED_TOPIC and not is_series((first, second)):
                signatures = (self._signature(path) for path in (first, second))
                if _overlap(*(set(unpack_terms(s.terms + s.topic)) for s in signatures)) >= _SHARED_WORDS:
                    yield first, second

    def _read_topic(self, path: str) -> frozenset[int]:
        return frozenset(unpack_terms(self._keys[path].topic))

    def _score(self, pair: Pair) -> float:
        """Return a pair's cosine, raised for short notes and lowered for long ones, which share words by chance."""
        sizes = [len(unpack_terms(self._signature(path).terms)) for path in pair]
        return self.cosine(pair) * (1.25 if max(sizes) <= _SHORT else 0.85 if min(sizes) >= _LONG else 1)

    @cached_property
    def _weights(self) -> TfIdf:
        return TfIdf(list(map(self._signature, self._sample)))

    @cached_property
    def _sample(self) -> list[str]:
        """Drawn by content id, which is as good as random, and lets most edits leave it as it is."""
        return nsmallest(_SAMPLE, self._notes, key=self._memory.snapshot.files.__getitem__)


@once_per_memory
def compare_stores(memory: Memory) -> list[Similarity]:
    """Return the comparisons within each store."""
    return [Similarity(memory, store, notes) for store, notes in compared_notes(memory).items() if len(notes) > 1]


@once_per_memory
def compared_notes(memory: Memory) -> dict[Store, list[str]]:
    """Return each store's notes, less those that repeat others by design."""
    with_standing = memory.with_field("status", "supersedes").items()
    left_out = {path for path, note in with_standing if not is_live(memory, path) or only_proposes_to_supersede(note)}
    left_out.update(successors(memory), memory.file_lists.repeating)
    return {
        store: list(filterfalse(left_out.__contains__, paths))
        for (role, store), paths in memory.by_place.items()
        if store and role == Role.NOTE
    }


def _overlap(first: Set[int], second: Set[int]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))


def _are_dated(pair: Pair) -> bool:
    return all(map(is_dated, pair))


def is_series(pair: Pair) -> bool:
    """Return whether two notes are dated or numbered, and so look alike by design."""
    first, second = (re.match(r"(\D*)(\d+[a-z]?)\b", fold(stem_of(path))) for path in pair)
    return _are_dated(pair) or bool(first and second and first[1] == second[1] and first[2] != second[2])
