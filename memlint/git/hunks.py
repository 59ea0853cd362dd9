"""Where two lists of lines differ, by libgit2's diff."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from memlint.git.textdiff import libgit2


class Hunk(NamedTuple):
    """`lines` replace `old[start:end]`, and stand at `at` in the new list."""

    start: int
    end: int
    lines: list[str]
    at: int


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """A "line" may be any text: libgit2 sees only a number for each."""
    numbers: dict[str, int] = {}

    def numbered(lines: Sequence[str]) -> bytes:
        return b"".join(b"%d\n" % numbers.setdefault(line, len(numbers)) for line in lines)

    pygit2 = libgit2()
    # The patch points into these buffers, so they must outlive it.
    before, after = numbered(old), numbered(new)
    patch = pygit2.Patch.create_from(before, after, context_lines=0, flag=pygit2.enums.DiffOption.PATIENCE)
    found = []
    for hunk in patch.hunks:
        # An empty range is numbered by the line before it.
        start, at = hunk.old_start - bool(hunk.old_lines), hunk.new_start - bool(hunk.new_lines)
        found.append(Hunk(start, start + hunk.old_lines, list(new[at : at + hunk.new_lines]), at))
    return found
