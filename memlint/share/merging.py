"""Merging whole trees: notes are followed through renames, and a true conflict leaves a copy."""

from collections.abc import Mapping
from typing import NamedTuple

from memlint.errors import Refused
from memlint.git.trees import Entry, Objects, Tree, difference
from memlint.memory.merge.files import merge_file
from memlint.memory.merge.lines import merge_value
from memlint.memory.relink import follow_renames
from memlint.notes.fields import RETIRED
from memlint.notes.links import likely_target
from memlint.share.paths import MemoryPaths, renames_between
from memlint.storage.conflicts import conflict_path
from memlint.storage.facts import read_note
from memlint.storage.layout import Role, folders_above, is_markdown
from memlint.storage.renames import read_wording


class Conflict(NamedTuple):
    path: str
    copy: str  # holds the version that isn't at `path`


class MergedTree(NamedTuple):
    tree: Tree
    conflicts: list[Conflict]


class _Version(NamedTuple):
    path: str
    entry: Entry
    moves: Mapping[str, str]  # the renames that its links know nothing of


def merge_trees(objects: Objects, paths: MemoryPaths, base: Tree, ours: Tree, theirs: Tree) -> MergedTree:
    """Merge two trees. Raises Refused for a conflict in a file, such as the config, that no copy could stand beside."""
    if base in (ours, theirs):
        return MergedTree(theirs if base == ours else ours, [])
    return _Merge(objects, paths, base, ours, theirs).run()


class _Merge:
    def __init__(self, objects: Objects, paths: MemoryPaths, base: Tree, ours: Tree, theirs: Tree) -> None:
        self._objects, self._paths = objects, paths
        self._trees = (base, ours, theirs)
        self._changed = difference(base, ours).keys() | difference(base, theirs).keys()
        self._renames = [{}, *(renames_between(objects, base, side) for side in (ours, theirs))]
        self._result = {path: entry for path, entry in base.items() if path not in self._changed}
        self._conflicts: list[Conflict] = []
        # By path in the base: where each note ends up. A removed one isn't listed.
        self._final: dict[str, str] = {}
        self._gone: set[str] = set()
        self._moves: list[dict[str, str]] = [{}, {}, {}]

    def run(self) -> MergedTree:
        old = sorted(self._changed & self._trees[0].keys())
        for path in old:
            self._trace(path)
        for path in old:
            self._merge_old(path)
        arrived = [set(renames.values()) for renames in self._renames]
        for path in sorted(self._changed.difference(old)):
            versions = [None if path in arrived[side] else self._version(side, path) for side in (1, 2)]
            self._merge(path, None, *versions)
        folders = {folder for path in self._result for folder in folders_above(path)}
        if clashes := folders & self._result.keys():
            raise _by_hand(f"{min(clashes)} is a file on one side and a folder on the other")
        return MergedTree(self._result, self._conflicts)

    def _trace(self, path: str) -> None:
        names = [renames.get(path, path) for renames in self._renames]
        if not all(name in tree for name, tree in zip(names, self._trees, strict=True)):
            self._gone.update(names)
            return
        # Of two new names, the archive's wins, and then the one that others have already seen.
        own, other = merge_value(*names)
        final = self._final[path] = own if self._paths.role(own) == Role.ARCHIVE != self._paths.role(other) else other
        if final != path and self._paths.role(final) == Role.ARCHIVE:
            self._gone.update([*names, final])
        for name, moves in zip(names, self._moves, strict=True):
            if name != final:
                moves[name] = final

    def _version(self, side: int, path: str) -> _Version | None:
        name = self._renames[side].get(path, path)
        entry = self._trees[side].get(name)
        return entry and _Version(name, entry, self._moves[side])

    def _merge_old(self, path: str) -> None:
        base, ours, theirs = (self._version(side, path) for side in range(3))
        assert base is not None
        if path in self._final:
            self._merge(self._final[path], base, ours, theirs)
            for version in (version for version in (ours, theirs) if version and version.path in self._gone):
                if self._paths.role(version.path) != Role.ARCHIVE and self._is_renewal(base.entry, version.entry):
                    self._keep_aside(version.path, version.entry)  # one side found it over, and the other still true
        elif (survivor := ours or theirs) and survivor.entry != base.entry:
            said = read_wording(self._objects.read(survivor.entry)).lines
            if survivor.path == path or not said or said.keys() - read_wording(self._objects.read(base.entry)).lines:
                self._keep_aside(path, survivor.entry)  # the removal stands, and the edit isn't lost

    def _is_renewal(self, old: Entry, new: Entry) -> bool:
        """Return whether an edit says that a note still holds."""
        before, after = (read_note(self._objects.read(entry) or b"") for entry in (old, new))
        if before is None or after is None:
            return False
        is_reopened = before.status != after.status and after.status not in ("resolved", *RETIRED)
        return is_reopened or any(
            before.fields.get(key) != after.fields.get(key) for key in ("verified", "expires", "decay")
        )

    def _merge(self, path: str, base: _Version | None, ours: _Version | None, theirs: _Version | None) -> None:
        if not (ours and theirs):
            if only := ours or theirs:
                self._put(path, self._followed(only))
            return
        if ours.entry == theirs.entry or (base and base.entry in (ours.entry, theirs.entry)):
            self._put(path, self._followed(theirs if base and base.entry == ours.entry else ours))
            return
        own, other = self._read(ours), self._read(theirs)
        if own is None or other is None:
            self._put(path, ours.entry)
            self._keep_aside(path, theirs.entry)
            return
        role = self._paths.role(path)
        merged = merge_file(
            path, role, base and self._read(base), own, other, lambda link: likely_target(path, link) in self._gone
        )
        mode = merge_value((base or ours).entry.mode, ours.entry.mode, theirs.entry.mode).ours
        self._put(path, self._objects.store(merged.ours, mode))
        if merged.theirs != merged.ours:
            self._keep_aside(path, self._objects.store(merged.theirs))

    def _read(self, version: _Version) -> bytes | None:
        data = self._objects.read(version.entry)
        return data and follow_renames(version.path, data, version.moves)

    def _followed(self, version: _Version) -> Entry:
        data = self._read(version) if version.moves and self._paths.role(version.path) else None
        is_same = data is None or data == self._objects.read(version.entry)
        return version.entry if is_same else self._objects.store(data or b"", version.entry.mode)

    def _put(self, path: str, entry: Entry) -> None:
        if self._result.setdefault(path, entry) != entry:
            self._keep_aside(path, entry)

    def _keep_aside(self, path: str, entry: Entry) -> None:
        if not (is_markdown(path) or self._paths.is_attachment(path)):
            raise _by_hand(f"both sides changed {path}")
        copy = conflict_path(path, entry.id.encode())
        self._result[copy] = entry
        self._conflicts.append(Conflict(path, copy))


def _by_hand(problem: str) -> Refused:
    return Refused(f"{problem}, which memlint can't merge. Run `git pull --no-rebase`, resolve it, and sync again.")
