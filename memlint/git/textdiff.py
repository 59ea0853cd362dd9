"""Content diffs, made in process by libgit2. It gets bytes and never opens a repository."""

from __future__ import annotations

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
