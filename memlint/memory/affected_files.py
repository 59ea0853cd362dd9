"""The files to which a change may have brought a fault, so that judging it takes work in step with its size."""

import posixpath
from collections.abc import Iterable, Set
from weakref import WeakKeyDictionary

from memlint.git.log import Change
from memlint.memory.graph import FOLDER_PAGES, names_of
from memlint.memory.lifecycle import successors
from memlint.memory.memory import Memory
from memlint.notes.link_names import typo_keys_of_name

_linking_since = WeakKeyDictionary[Memory, frozenset[str]]()  # several rules ask in turn


def changed_files(before: Memory, after: Memory, changes: Iterable[Change]) -> set[str] | None:
    """Return the files that differ in content or role, or in being imported or superseded.

    Return None if the stores, a symlink or a folder changed, which may affect any file.
    """
    paths = {path for change in changes for path in (change.path, change.old_path)}
    old, new = before.snapshot, after.snapshot
    if (before.stores, before.layout.folders, before.signs) != (after.stores, after.layout.folders, after.signs):
        return None
    if not (paths.isdisjoint(old.symlinks) and paths.isdisjoint(new.symlinks)):
        return None
    moved = {posixpath.dirname(path) for path in paths if (path in old.files) != (path in new.files)}
    if any(old.has_folder(folder) != new.has_folder(folder) for folder in moved):
        return None
    recast = () if before.places == after.places else before.places.items() ^ after.places.items()
    imported = before.host.importers.keys() ^ after.host.importers.keys()
    return paths.union((path for path, _ in recast), imported, successors(before).keys() ^ successors(after).keys())


def linking_files(memory: Memory) -> Set[str]:
    """Return the files that are asked about and, after a change, those with a link that may now lead elsewhere."""
    if (before := memory.earlier) is None:
        return memory.asked_about
    if before not in _linking_since:
        _linking_since[before] = _with_linkers(memory, before, frozenset(memory.asked_about))
    return _linking_since[before]


def _with_linkers(memory: Memory, before: Memory, changed: frozenset[str]) -> frozenset[str]:
    names, retargeted, snapshot = set[str](), set[str](), before.snapshot
    for path in changed:
        old, new = _as_a_target(before, path), _as_a_target(memory, path)
        if old != new:
            retargeted.add(path)
            names |= old[0] | new[0]
    for symlink in snapshot.symlinks if retargeted else ():
        names |= _as_a_target(before, symlink)[0] if snapshot.follow(symlink) in retargeted else set()
    keys = set[str]().union(*map(typo_keys_of_name, names))
    references = memory.references.items() if keys else ()
    return changed.union(path for path, own in references if not keys.isdisjoint(own.link_ends.split("\0")))


def _as_a_target(memory: Memory, path: str) -> tuple[set[str], object]:
    """Return the names by which a link may find a file, and whatever else decides where it leads."""
    if path not in memory.snapshot.files:
        return set(), None
    *_, folder, name = f"/{path}".split("/")
    own = names_of(path, memory.notes[path]) if path in memory.notes else ()
    return {name, *own, *[folder] * (name in FOLDER_PAGES)}, (memory.places.get(path), memory.anchors(path))
