"""Content diffs, made in process by libgit2. It gets bytes and never opens a repository."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from types import ModuleType

from memlint.errors import MemlintError


def libgit2() -> ModuleType:
    """Import pygit2 late: it is slow to load, and fails to when the TLS settings are broken."""
    try:
        import pygit2
    except Exception as error:
        raise MemlintError(f"cannot load pygit2: {error}. Check SSL_CERT_FILE and SSL_CERT_DIR.") from None
    return pygit2


def unified_diff(path: str, old: bytes | None, new: bytes | None) -> str:
    patch = libgit2().Patch.create_from(old, new, old_as_path=path, new_as_path=path)
    return str(patch.data.decode(errors="replace"))


def changed_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, int]]:
    """In reading order: "-" with an index into `old`, or "+" with one into `new`."""
    before, after = ("".join(f"{line}\n" for line in lines).encode() for lines in (old, new))
    as_text = libgit2().enums.DiffOption.FORCE_TEXT
    patch = libgit2().Patch.create_from(before, after, flag=as_text, context_lines=0)
    for line in (line for hunk in patch.hunks for line in hunk.lines):
        yield line.origin, max(line.old_lineno, line.new_lineno) - 1
