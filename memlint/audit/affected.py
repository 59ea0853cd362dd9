"""Notes that a change bears on without touching them."""

from collections.abc import Collection, Iterator, Set
from typing import NamedTuple

from memlint.git.snapshot import Snapshot
from memlint.memory.citations import cited_code, covered
from memlint.memory.lifecycle import speaks_of_today
from memlint.memory.memory import Memory
from memlint.memory.similarity import compare_stores
from memlint.storage.layout import HOST_LOADED, Role

_WORTH_A_LOOK = 0.4  # below the bar of `similar-topic`: a reviewer can dismiss a guess at a glance
_NEIGHBOURS = 3


class Neighbour(NamedTuple):
    """A new note, beside one that may say the same."""

    path: str
    description: str
    other: str
    other_description: str
    score: float  # 1 for a duplicate


class Citing(NamedTuple):
    path: str
    code: list[str]  # the changed files that it cites, or governs through `paths`


def neighbours(memory: Memory, arrivals: Collection[str]) -> list[Neighbour]:
    scores: dict[tuple[str, str], float] = {}
    for store in compare_stores(memory) if arrivals else ():
        scores |= store.similar(set(arrivals)) | {duplicate.pair: 1 for duplicate in store.duplicates}
    found: dict[str, list[Neighbour]] = {}
    for pair in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        path, other = pair if pair[0] in arrivals else pair[::-1]
        if path in arrivals and scores[pair] >= _WORTH_A_LOOK:
            ours, theirs = (memory.notes[p].summary for p in (path, other))
            found.setdefault(path, []).append(Neighbour(path, ours, other, theirs, round(min(1, scores[pair]), 2)))
    return [neighbour for path in sorted(found) for neighbour in found[path][:_NEIGHBOURS]]


def citing(memory: Memory, code: Snapshot, changed: Set[str]) -> Iterator[Citing]:
    """Yield the notes that speak of the `changed` files, which are among those of `code`."""
    for path in memory.with_role(Role.NOTE, *HOST_LOADED) if changed else ():
        governed = covered(memory, path, changed) if memory.places[path].role == Role.NOTE else []
        if (files := changed & {*cited_code(memory, path, code), *governed}) and speaks_of_today(memory, path):
            yield Citing(path, sorted(files))
