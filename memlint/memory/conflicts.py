"""Statements that match but for a number, a negation or the thing chosen, in any two files that one agent reads."""

import posixpath
from collections.abc import Iterator
from functools import partial
from itertools import combinations, takewhile
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.hosts.agents import LAUNCH_FILES
from memlint.memory.lifecycle import reports_on_work, successors
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.pairs import Group, Match, Pair, matches
from memlint.memory.siblings import are_siblings
from memlint.memory.similarity import compared_notes, is_series
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.notes.fields import TYPES
from memlint.notes.signature import unpack_hashes
from memlint.notes.statements import contradiction, statements
from memlint.notes.terms import terms
from memlint.notes.words import words
from memlint.storage.facts import PAIR_KEYS, PairKeys
from memlint.storage.layout import HOST_LOADED, SCOPES, Role, scope_of, scope_prefix, stem_of

_MAX_CLAIMANTS = 4  # a sentence that more files share is a template's
Side = tuple[str, tuple[int, int]]  # a file, and the span of its statement


class Conflict(NamedTuple):
    claim: int
    sides: tuple[Side, ...]

    @property
    def pair(self) -> Pair:
        return self.sides[0][0], self.sides[1][0]


@once_per_memory
def conflicts(memory: Memory) -> list[Conflict]:
    """Return the conflicts among all stores and instructions. Two scopes are never read together."""
    found = memory.tables.remember("conflicts", partial(_opposed, memory), sorted(successors(memory)))
    return sorted(conflict for match in found if _is_of_one_thing(memory, conflict := Conflict(*match)))


def _opposed(memory: Memory) -> set[Match]:
    keys, found = _statement_keys(memory), set[Match]()
    for scope in {scope_of(path) for path in keys if path.startswith(SCOPES)} - {None} or {None}:
        own = {path: packed for path, packed in keys.items() if scope_of(path) in (None, scope)} if scope else keys
        judge = partial(_contradictions, memory)
        groups = matches(memory, f"statements {scope!a}", own, judge, lambda key: True, crowd=_MAX_CLAIMANTS)
        found.update(match for group in groups.values() for match in group)
    return found


def _is_of_one_thing(memory: Memory, conflict: Conflict) -> bool:
    """Return whether two statements speak of the same thing, and not each of its own page's subject."""
    pair = conflict.pair
    if are_siblings(memory, pair) or all(memory.notes[p].is_of_the_past or reports_on_work(memory, p) for p in pair):
        return False
    ours, theirs = (set(words(memory.document(path).text[slice(*span)])) for path, span in conflict.sides)
    first, second = (set(words(f"{stem_of(path)} {memory.notes[path].title}")) for path in pair)
    is_untyped = not any(memory.notes[path].type in TYPES for path in pair)
    return not (is_untyped and (ours - theirs) & (first - second) and (theirs - ours) & (second - first))


def conflicts_between(memory: Memory, other: Memory) -> Iterator[Conflict]:
    """Yield the conflicts of one layer with another, the first layer's side first."""
    theirs = {key: path for path, packed in _statement_keys(other).items() for key in unpack_hashes(packed)}
    for path, packed in _statement_keys(memory).items() if theirs else ():
        for claim in sorted(theirs.keys() & unpack_hashes(packed)):
            if spans := _disagreement(claim, memory.document(path), other.document(theirs[claim])):
                yield Conflict(claim, ((path, spans[0]), (theirs[claim], spans[1])))


def _statement_keys(memory: Memory) -> dict[str, bytes]:
    instructions = (path for path in memory.with_role(*HOST_LOADED) if _holds_everywhere(memory, path))
    rows = memory.tables.records(PAIR_KEYS, PairKeys)
    return {path: rows[path].claims for paths in (*compared_notes(memory).values(), instructions) for path in paths}


def _holds_everywhere(memory: Memory, path: str) -> bool:
    """Return whether instructions are for the whole project. Those for a part of it may differ by design."""
    folder = path.removeprefix(scope_prefix(scope_of(path))).rpartition("/")[0]
    role, facts = memory.places[path].role, memory.host.facts(path)
    is_nested = role == Role.INSTRUCTIONS and folder and f"{folder}/{posixpath.basename(path)}" not in LAUNCH_FILES
    is_conditional = role == Role.RULE_FILE and facts and facts.conditional
    return not (is_nested or is_conditional or path.endswith(HOST.files.private_instructions))


def _contradictions(memory: Memory, group: Group) -> Iterator[Match]:
    claim, paths = group.key, group.paths
    wordings = {path: memory.signatures[path].wording_of().get(claim) for path in paths}
    for first, second in combinations(paths, 2):
        differs = wordings[first] != wordings[second] and not is_series((first, second))
        if differs and (spans := _disagreement(claim, memory.document(first), memory.document(second))):
            yield claim, ((first, spans[0]), (second, spans[1]))


def _disagreement(claim: int, *documents: Document) -> list[tuple[int, int]]:
    """Return the spans of two statements that can't both be true."""
    # A note that makes the claim in several ways lists cases, and states no single fact.
    ways = ({tuple(terms(d.text[slice(*span)])) for span in statements(d, claim)} for d in documents)
    spans = contradiction(claim, *documents) if all(len(said) == 1 for said in ways) else None
    return [(start, end) for start, end in spans or ()]


class Overruled(NamedTuple):
    path: str
    line: int
    nearer: Memory
    by: str  # the file of the nearer layer
    said: str  # its statement, which counts


def overruled_in(view: View, shared: Memory) -> Iterator[Overruled]:
    """Yield the statements of a shared layer that the project's own memory, or a layer linked earlier, contradicts."""
    for nearer in (*view.checked, *takewhile(lambda other: other.layer.root != shared.layer.root, view.shared)):
        for _, ((by, own), (path, span)) in conflicts_between(nearer, shared):
            line = shared.document(path).position(span[0])[0]
            yield Overruled(path, line, nearer, by, nearer.document(by).masked[slice(*own)])
