"""Memory that is on disk, and that git ignores."""

from collections.abc import Iterable
from pathlib import Path

from memlint.memory.contents import Contents
from memlint.storage.layout import HOST_INDEX, usual_stores


def ignored_stores(memory: Contents, former: Iterable[str] = ()) -> list[str]:
    """Return the stores in which git would not see a new note. One that was named with `--store` is read anyway."""
    layer = memory.layer
    known = (*(store.root for store in memory.stores), *(root for root, _ in memory.config.stores))
    roots = {*known, *former, *(layer.base + root for root in usual_stores())} - {""}
    present = {
        f"{root}/new-note.md": root for root in roots if layer.sees(f"{root}/") and _has_markdown(layer.root / root)
    }
    return [] if layer.stores else sorted(present[path] for path in memory.ignored(present))


def ignored_store_notices(memory: Contents) -> list[str]:
    untracked = (*memory.layer.history.removed, *(change.path for change in memory.pending if not change.new))
    former = [path.rpartition("/")[0] for path in untracked if path.endswith(f"/{HOST_INDEX}")]
    return [
        f"Git ignores {root}/, so its new notes are neither committed, synced nor gated. "
        f"Take it out of the ignore file, or check it with `memlint check --store {root}`."
        for root in ignored_stores(memory, former)
    ]


def _has_markdown(folder: Path) -> bool:
    return folder.is_dir() and not folder.is_symlink() and any(folder.rglob("*.md"))
