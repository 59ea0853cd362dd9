"""Comparing contents, in process. libgit2 gets bytes, and never opens a repository."""

from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import NamedTuple

from memlint.errors import MemlintError


class Hunk(NamedTuple):
    """`lines` replace `old[start:end]`, and stand at `at` in the new list."""

    start: int
    end: int
    lines: list[str]
    at: int


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Return where two lists of lines differ. A line may be any text, since libgit2 sees only a number for each."""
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


def libgit2() -> ModuleType:
    """Import and return pygit2. It is slow to load, and fails to when the TLS settings are broken."""
    try:
        import pygit2
    except Exception as error:
        raise MemlintError(f"cannot load pygit2: {error}. Check SSL_CERT_FILE and SSL_CERT_DIR.") from None
    return pygit2


def unified_diff(path: str, old: bytes | None, new: bytes | None) -> str:
    patch = libgit2().Patch.create_from(old, new, old_as_path=path, new_as_path=path)
    return str(patch.data.decode(errors="replace"))


def changed_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Yield, in reading order, "-" with an index into `old` or "+" with one into `new`."""
    for hunk in hunks(old, new):
        yield from (("-", index) for index in range(hunk.start, hunk.end))
        yield from (("+", index) for index in range(hunk.at, hunk.at + len(hunk.lines)))
