"""Merging lines. Unlike git, it takes edits of neighbouring lines, and additions at one place, for no conflict."""

from collections.abc import Callable, Container, Iterator
from difflib import SequenceMatcher
from typing import Generic, NamedTuple, TypeVar

from memlint.git.diff import Hunk, hunks

T = TypeVar("T")
_REWORDED = 0.6
MAX_COMPARISONS = 2_500
DISTINCTIVE_WORDS = 4  # a shorter line, such as `type: project`, could be anyone's


class MergeResult(NamedTuple, Generic[T]):
    """A merge, with its true conflicts settled each way. The two are equal where there were none."""

    ours: T
    theirs: T


def merge_value(base: T, ours: T, theirs: T) -> MergeResult[T]:
    if ours == base:
        return MergeResult(theirs, theirs)
    return MergeResult(ours, ours if theirs == base else theirs)


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def join_lines(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def merge_lines(
    base: list[str],
    ours: list[str],
    theirs: list[str],
    is_item: Callable[[str], bool] = lambda line: False,
    unite: bool = True,
) -> MergeResult[list[str]]:
    """Merge three lists of lines. An item is a line that can be removed, but is never reworded into another.

    Without `unite`, overlapping changes always conflict: where lines have a syntax, two additions may set one key.
    """
    merged: MergeResult[list[str]] = MergeResult([], [])
    done = 0
    for start, end, own, other in _regions(_changes(base, ours), _changes(base, theirs)):
        settled = merge_value(base[start:end], _apply(base, start, end, own), _apply(base, start, end, other))
        if unite and settled.ours != settled.theirs:
            settled = _unite(base, start, end, own, other, is_item)
        for lines, region in zip(merged, settled, strict=True):
            lines += base[done:start] + region
        done = end
    return MergeResult(merged.ours + base[done:], merged.theirs + base[done:])


def _changes(base: list[str], side: list[str]) -> Iterator[Hunk]:
    """Yield hunks, cut wherever a line was plainly reworded, so that a conflict takes in no more than it must."""
    for hunk in hunks(base, side):
        start, taken = hunk.start, 0
        if (hunk.end - start) * len(hunk.lines) <= MAX_COMPARISONS:
            for row in range(hunk.start, hunk.end):
                scores = [_likeness(base[row], line) for line in hunk.lines[taken:]]
                if not scores or max(scores) < _REWORDED:
                    continue
                match = taken + scores.index(max(scores))
                if start < row or taken < match:
                    yield Hunk(start, row, hunk.lines[taken:match], hunk.at + taken)
                yield Hunk(row, row + 1, [hunk.lines[match]], hunk.at + match)
                start, taken = row + 1, match + 1
        if start < hunk.end or taken < len(hunk.lines):
            yield Hunk(start, hunk.end, hunk.lines[taken:], hunk.at + taken)


def is_reworded(old: str, new: str) -> bool:
    return _likeness(old, new) >= _REWORDED


def _likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, old.split(), new.split()).ratio()


def _regions(ours: Iterator[Hunk], theirs: Iterator[Hunk]) -> list[tuple[int, int, list[Hunk], list[Hunk]]]:
    """Return the stretches of the base in which changes overlap, with each side's changes."""
    regions: list[tuple[int, int, list[Hunk], list[Hunk]]] = []
    tagged = [*((hunk, True) for hunk in ours), *((hunk, False) for hunk in theirs)]
    for hunk, is_ours in sorted(tagged, key=lambda pair: pair[0][:2]):
        joins = regions and (hunk.start < regions[-1][1] or hunk[:2] == regions[-1][:2])
        start, end, own, other = regions.pop() if joins else (hunk.start, hunk.end, [], [])
        (own if is_ours else other).append(hunk)
        regions.append((start, max(end, hunk.end), own, other))
    return regions


def _unite(
    base: list[str], start: int, end: int, own: list[Hunk], other: list[Hunk], is_item: Callable[[str], bool]
) -> MergeResult[list[str]]:
    """Return both sides' removals and additions, unless they disagree on what became of a line."""
    our_rows, their_rows = _rows(own), _rows(other)
    contested = any(base[row].strip() and not is_item(base[row]) for row in our_rows & their_rows)
    our_lines, their_lines = ([line for hunk in side for line in hunk.lines] for side in (own, other))
    if not contested or our_lines == their_lines:
        kept = [base[row] for row in range(start, end) if row not in our_rows and row not in their_rows]
        union = kept + _union(our_lines, their_lines)
        return MergeResult(union, union)
    removed = _rows([hunk for hunk in own + other if not hunk.lines])
    ours, theirs = (_apply(base, start, end, side, removed) for side in (own, other))
    # Against a rewording a removal stands, whoever made it.
    return MergeResult(ours, theirs) if their_lines else MergeResult(theirs, ours)


def _rows(changes: list[Hunk]) -> set[int]:
    return {row for hunk in changes for row in range(hunk.start, hunk.end)}


def _apply(base: list[str], start: int, end: int, changes: list[Hunk], without: Container[int] = ()) -> list[str]:
    lines = []
    for hunk in [*changes, Hunk(end, end, [], end)]:
        lines += [base[row] for row in range(start, hunk.start) if row not in without] + hunk.lines
        start = hunk.end
    return lines


def _union(ours: list[str], theirs: list[str]) -> list[str]:
    """Return what both added at one place: theirs first, since it was shared first, and a common opening only once."""
    for part, whole in ((ours, theirs), (theirs, ours)):
        rest = iter(whole)
        if all(line in rest for line in part):
            return whole
    shared = 0
    for row, (own, other) in enumerate(zip(ours, theirs, strict=False)):
        if own != other or own.lstrip().startswith(("```", "~~~")):
            break
        if own.strip():
            shared = row + 1
    return theirs + ours[shared:]
