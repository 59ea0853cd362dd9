"""Finding the pairs of notes that match, without comparing all pairs and without repeating old work."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, combinations, pairwise
from typing import Any

from memlint.memory.memory import Memory
from memlint.storage.facts import PAIR_KEYS, PairKeys

CROWD = 12  # more notes than this under one key are never compared pair by pair
_MANY = 20  # notes for each key that is looked for
Pair = tuple[str, str]
Match = tuple[Any, ...]  # whatever the judge found; built-in types only
Judge = Callable[[int, list[str]], Iterable[Match]]


def matches(
    memory: Memory, name: str, keys: Mapping[str, bytes], judge: Judge, ignores_crowd: Callable[[int], bool]
) -> dict[int, list[Match]]:
    """Give `judge` each key that several notes share, with those notes in order; return the pairs that it finds.

    `keys` holds each note's keys, packed. `judge` must depend on the notes that it is given alone, and compare all
    pairs of a group that is no crowd. Then a group's result holds until a note joins or leaves it, and a small group
    without a match can't gain one by losing a note. So only the groups of changed notes need another look.
    """
    cache, records = memory.layer.cache, memory.tables.records(PAIR_KEYS, PairKeys)
    present = array("q", [records[path].version for path in keys])
    state: Any = cache.get(f"pairs {name}") or (b"", {}, {})
    earlier, found, crowds = state
    if earlier == present.tobytes():
        return {key: pairs for key, (_, pairs) in found.items()}
    versions, seen = dict(zip(present, keys, strict=True)), set(array("q", earlier))
    joined, left = versions.keys() - seen, seen - versions.keys()

    # For each crowd we keep a size that it is known to have. It is counted again when that gets small.
    crowds = {key: size - len(left) for key, size in crowds.items()}
    counts = Counter(array("q", b"".join(keys[versions[version]] for version in joined)))
    # On a first run every note is new, so a key that the new ones don't repeat is nobody else's.
    wanted = set(counts) if seen else {key for key, count in counts.items() if count > 1}
    wanted.update(key for key, (members, _) in found.items() if not left.isdisjoint(members))
    if left:
        wanted.update(key for key, size in crowds.items() if size <= CROWD or not ignores_crowd(key))
    wanted.difference_update([key for key, size in crowds.items() if size > CROWD and ignores_crowd(key)])

    found = {key: result for key, result in found.items() if key not in wanted}
    crowds = {key: size for key, size in crowds.items() if key not in wanted}
    for key, paths in _groups(keys, wanted).items():
        if len(paths) > CROWD:
            crowds[key] = len(paths)
        if (len(paths) <= CROWD or not ignores_crowd(key)) and (pairs := list(judge(key, sorted(paths)))):
            found[key] = [records[path].version for path in paths], pairs
    if cache.folder:
        cache.put(f"pairs {name}", "", (present.tobytes(), found, crowds))
    return {key: pairs for key, (_, pairs) in found.items()}


def some_pairs(paths: list[str]) -> Iterable[Pair]:
    """Return all pairs of a small group. In a crowd, each note meets the first and its neighbour."""
    if len(paths) <= CROWD:
        return combinations(paths, 2)
    return [*pairwise(paths), *((paths[0], path) for path in paths[2:])]


def partners(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    """Return, for each note in a pair, the notes that it is paired with."""
    found = defaultdict(set)
    for first, second in pairs:
        found[first].add(second)
        found[second].add(first)
    return {path: sorted(others) for path, others in found.items()}


def _groups(keys: Mapping[str, bytes], wanted: set[int]) -> dict[int, list[str]]:
    """Return the notes under each wanted key that more than one has."""
    groups = defaultdict(list)
    for path in _likely_holders(keys, wanted) if len(keys) > _MANY * len(wanted) else keys:
        for key in wanted.intersection(array("q", keys[path])):
            groups[key].append(path)
    return {key: paths for key, paths in groups.items() if len(paths) > 1}


def _likely_holders(keys: Mapping[str, bytes], wanted: set[int]) -> set[str]:
    """Return the notes in whose packed keys the bytes of a wanted one are, which spares unpacking the others."""
    from ahocorasick_rs import BytesAhoCorasick

    paths, ends = list(keys), list(accumulate(map(len, keys.values())))
    finder = BytesAhoCorasick([array("q", [key]).tobytes() for key in wanted])
    found = finder.find_matches_as_indexes(b"".join(keys.values()), overlapping=True)
    return {paths[bisect_right(ends, start)] for _, start, _ in found}
