"""A snapshot's layout. Finding it takes every path, so it is cached until a path comes or goes."""

from typing import Any

from memlint.git.snapshot import Snapshot
from memlint.storage.cache import digest
from memlint.storage.config import Config
from memlint.storage.layer import Layer
from memlint.storage.layout import FileRole, Layout, Role, Store, runs_by_place
from memlint.storage.roles import LayoutSigns, find_layout


def survey(layer: Layer, snapshot: Snapshot, config: Config) -> tuple[LayoutSigns, Layout]:
    """Return what a few files' contents tell of the layout, and the layout."""
    cache, name, files = layer.worktree_cache, f"layout {layer.view_id}", snapshot.files
    links = [(path, files.get(path)) for path in sorted(snapshot.symlinks)]
    key = digest("\0".join([ascii((config.id, config.stores, links)), *files]))
    if cache.exists and (row := cache.get(name, key)) and row[0].items() <= files.items():
        return LayoutSigns._make(row[1]), _unpacked(*row[2:])
    from memlint.memory.discovery import Discovery

    discovery = Discovery(snapshot, config, layer.cache)
    signs = discovery.signs()
    layout = find_layout(snapshot, config, layer.stores, signs)
    if layout.stores or cache.exists:  # a project without memory is left alone
        cache.put(name, key, (discovery.files_read, tuple(signs), *_packed(layout)))
    return signs, layout


def _packed(layout: Layout) -> tuple[Any, ...]:
    runs = [
        (str(role), store and tuple(store), "\0".join(paths)) for (role, store), paths in runs_by_place(layout.places)
    ]
    return list(map(tuple, layout.stores)), runs, layout.folders, layout.workspaces


def _unpacked(stores: list[Any], runs: list[Any], folders: tuple[str, ...], workspaces: tuple[str, ...]) -> Layout:
    places: dict[str, FileRole] = {}
    for role, store, paths in runs:
        places.update(dict.fromkeys(paths.split("\0"), FileRole(Role(role), store and Store._make(store))))
    return Layout(list(map(Store._make, stores)), places, folders, workspaces)
