"""Finding the pairs of notes that match, without comparing all pairs and without repeating old work."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, combinations, pairwise, repeat
from typing import Any, NamedTuple

from memlint.memory.memory import Memory
from memlint.storage.facts import PAIR_KEYS, PairKeys

CROWD = 12  # more notes than this under one key are never compared pair by pair
_MANY = 20  # notes for each key that is looked for
Pair = tuple[str, str]
Match = tuple[Any, ...]  # whatever the judge found; built-in types only


class Group(NamedTuple):
    """Notes that share a key."""

    key: int
    paths: list[str]  # in order
    earlier: list[str]  # those that it had when it was last judged, with "" for each that has changed since
    found: list[Match]  # its matches when it was last judged

    def pairs_that(self, match: Callable[[Pair], bool]) -> list[Pair]:
        """Return those of `some_pairs` that match. In a crowd of thousands, few are new and need the test."""
        tested, found = set(some_pairs(self.earlier)), set(self.found)
        return [pair for pair in some_pairs(self.paths) if (pair in found if pair in tested else match(pair))]


Judge = Callable[[Group], Iterable[Match]]


def matches(
    memory: Memory,
    name: str,
    keys: Mapping[str, bytes],
    judge: Judge,
    ignores_crowd: Callable[[int], bool],
    crowd: int = CROWD,
) -> dict[int, list[Match]]:
    """Give `judge` each group of notes that share a key, and return the pairs that it finds.

    `keys` holds each note's keys, packed. `judge` must depend on the notes that it is given alone, and compare all
    pairs of a group of up to `crowd`. Then a group's result holds until a note joins or leaves it, and a small group
    without a match can't gain one by losing a note. So only the groups of changed notes need another look.
    """
    cache, records = memory.layer.cache, memory.tables.records(PAIR_KEYS, PairKeys)
    present = array("q", [records[path].version for path in keys])
    # For each group that has a match or is a crowd: its notes' versions, packed, and its matches.
    state: tuple[bytes, dict[int, tuple[bytes, list[Match]]]] = cache.get(f"pairs {name}") or (b"", {})
    earlier, known = state
    paths_of, seen = dict(zip(present, keys, strict=True)), set(array("q", earlier))
    joined, left = paths_of.keys() - seen, seen - paths_of.keys()
    if joined or left:
        counts = Counter(array("q", b"".join(keys[paths_of[version]] for version in joined)))
        # On a first run every note is new, so a key that the new ones don't repeat is nobody else's.
        wanted = set(counts) if seen else {key for key, count in counts.items() if count > 1}
        wanted.difference_update([key for key in wanted if key in known and not known[key][1] and ignores_crowd(key)])
        wanted.update(key for key, (members, _) in known.items() if not left.isdisjoint(array("q", members)))
        outdated = {key: known.pop(key) for key in wanted & known.keys()}
        for key, paths in _groups(keys, wanted).items():
            is_ignored = len(paths) > crowd and ignores_crowd(key)
            packed, found = outdated.get(key, (b"", []))
            then = [paths_of.get(version, "") for version in array("q", packed)]
            found = [] if is_ignored else list(judge(Group(key, paths, then, found)))
            if found or len(paths) > crowd:
                members = paths[: crowd + 1] if is_ignored else paths  # while so many stay, it stays a crowd
                known[key] = array("q", [records[path].version for path in members]).tobytes(), found
        if cache.folder:
            cache.put(f"pairs {name}", "", (present.tobytes(), known))
    return {key: found for key, (_, found) in known.items() if found}


def some_pairs(paths: list[str]) -> Iterable[Pair]:
    """Return all pairs of a small group. In a crowd, each note meets the first and its neighbour."""
    if len(paths) <= CROWD:
        return combinations(paths, 2)
    return [*pairwise(paths), *zip(repeat(paths[0]), paths[2:])]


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
    return {key: sorted(paths) for key, paths in groups.items() if len(paths) > 1}


def _likely_holders(keys: Mapping[str, bytes], wanted: set[int]) -> set[str]:
    """Return the notes in whose packed keys the bytes of a wanted one are, which spares unpacking the others."""
    from ahocorasick_rs import BytesAhoCorasick

    paths, ends = list(keys), list(accumulate(map(len, keys.values())))
    finder = BytesAhoCorasick([array("q", [key]).tobytes() for key in wanted])
    found = finder.find_matches_as_indexes(b"".join(keys.values()), overlapping=True)
    return {paths[bisect_right(ends, start)] for _, start, _ in found}
