"""Finding the pairs of notes that match, without comparing all pairs and without repeating old work."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, pairwise
from typing import TYPE_CHECKING
from zlib import crc32

if TYPE_CHECKING:
    from memlint.memory.memory import Memory

CROWD = 12  # more notes than this under one key are never compared pair by pair
Judge = Callable[[int, list[str]], Iterable[tuple[str, str]]]


def matches(
    memory: Memory, name: str, keys: Mapping[str, Sequence[int]], judge: Judge
) -> dict[int, list[tuple[str, str]]]:
    """Give `judge` each key that several notes share, with those notes in order; return the pairs it finds.

    `judge` must depend on those notes alone, and compare all pairs of a group that is no CROWD. Then a small
    group without a match stays so until a note joins it, and only the other groups need another look.
    """
    cache, versions = memory.workspace.cache, memory.tables.keys
    stamps = {_stamp(versions[path]): path for path in keys}
    seen, watched = cache.get("pairs " + name) or (b"", b"")
    new = stamps.keys() - array("q", seen)
    wanted = set(array("q", watched)).union(*(keys[stamps[stamp]] for stamp in new))
    groups = defaultdict(list)
    for path, own in keys.items() if wanted else ():
        for key in wanted.intersection(own):
            groups[key].append(path)
    found = {
        key: pairs for key, paths in groups.items() if len(paths) > 1 and (pairs := list(judge(key, sorted(paths))))
    }
    if new:
        crowded = [key for key, paths in groups.items() if len(paths) > CROWD]
        cache.put("pairs " + name, "", (array("q", stamps).tobytes(), array("q", [*found, *crowded]).tobytes()))
    return found


def some_pairs(paths: list[str]) -> Iterable[tuple[str, str]]:
    """All pairs of a small group. In a crowd, each note meets the first and its neighbour."""
    if len(paths) <= CROWD:
        return combinations(paths, 2)
    return [*pairwise(paths), *((paths[0], path) for path in paths[2:])]


def partners(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """For each note in a pair, the notes that it is paired with."""
    found = defaultdict(set)
    for first, second in pairs:
        found[first].add(second)
        found[second].add(first)
    return {path: sorted(others) for path, others in found.items()}


def _stamp(version: str) -> int:
    """A table key (content id, place and path) in 60 bits."""
    return int(version[:15], 16) ^ crc32(version.encode(errors="replace"))
