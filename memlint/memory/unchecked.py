"""Memory that goes unchecked: git ignores it, or it only looks like a store."""

import json
import shlex
from collections.abc import Iterable
from pathlib import Path

from memlint.memory.contents import Contents
from memlint.memory.discovery import Discovery
from memlint.notes.text import plural
from memlint.storage.layout import HOST_INDEX
from memlint.storage.stores import outermost, usual_stores

_MOST_NAMED = 3


def ignored_stores(memory: Contents, former: Iterable[str] = ()) -> list[str]:
    """Return the stores in which git would not see a new note. One that was named with `--store` is read anyway."""
    layer = memory.layer
    known = (*(store.root for store in memory.stores), *(root for root, _ in memory.config.stores))
    roots = {*known, *former, *(layer.base + root for root in usual_stores())} - {""}
    present = {
        f"{root}/new-note.md": root for root in roots if layer.sees(f"{root}/") and _is_folder(layer.root / root)
    }
    ignored = () if layer.stores else (present[path] for path in memory.ignored(present))
    return outermost(root for root in ignored if any((layer.root / root).rglob("*.md")))


def ignored_store_notices(memory: Contents) -> list[str]:
    untracked = (
        *memory.layer.history.removed_files_named(HOST_INDEX),
        *(change.path for change in memory.pending if not change.new),
    )
    former = [path.rpartition("/")[0] for path in untracked if path.endswith(f"/{HOST_INDEX}")]
    return [
        f"Git ignores {root}/, so its new notes are neither committed, synced nor gated. "
        f"Take it out of the ignore file, or check it with `memlint check --store {root}`."
        for root in ignored_stores(memory, former)
    ]


def likely_stores(memory: Contents) -> dict[str, int]:
    """Return the folders that may be stores, with their numbers of pages."""
    if memory.layer.stores or memory.layer.only_instructions or memory.layer.is_elsewhere:
        return {}
    found = Discovery(memory.snapshot, memory.config, memory.layer.cache).likely_stores(memory.layout)
    return dict(sorted(found.items(), key=lambda item: -item[1])[:_MOST_NAMED])


def likely_store_notices(memory: Contents) -> list[str]:
    def adoption(root: str) -> str:
        if memory.config.stores:
            return f"{json.dumps(root, ensure_ascii=False)} under `stores` in memlint.toml"
        return f"`{shlex.join(['memlint', 'init', '--store', root])}`"

    return [
        f"{root or '.'}/ looks like memory, and its {plural(pages, 'page')} are not checked. "
        f"{adoption(root or '.')} adopts it."
        for root, pages in likely_stores(memory).items()
    ]


def _is_folder(folder: Path) -> bool:
    return folder.is_dir() and not folder.is_symlink()
