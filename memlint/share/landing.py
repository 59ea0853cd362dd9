"""Moving the branch, the index and the files to a new commit, while an agent may be editing and a kill may come.

Git's own checkout refuses dirty files, and a kill can leave one missing or cut short, which the next sync would take
for an edit. Here every step is one rename, of a prepared file into its place or of a removed file out of it. So each
file is whole, and where it lies shows whether its step was taken. A journal lists the steps. The branch moves last.
"""

import json
import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memlint.errors import Refused
from memlint.files import displace, read_file, replace_file
from memlint.git.branch import move_ref, require_branch
from memlint.git.locks import index_locked
from memlint.git.snapshot import SUBMODULE
from memlint.git.trees import Entry, Patch, Tree, difference, part, patched
from memlint.notes.text import join_first
from memlint.share.clone import Clone
from memlint.share.merging import Conflict, merge_trees
from memlint.share.paths import MemoryPaths
from memlint.storage.transaction import writing

_ROUNDS = 10
_NEW, _REMOVED = "new", "removed"


class InTheWay(Refused):
    """Work outside memory would be overwritten."""


class _Journal(NamedTuple):
    branch: str
    old: str | None
    new: str
    prepared: str  # the folder, in the scratch folder, of files that are yet to land or were removed
    before: Tree  # the files to replace or remove, as they were read
    after: Tree


def advance(clone: Clone, commit: str) -> None:
    """Move to a commit that was made from the files, which stay as they are."""
    with index_locked(clone.repository):
        journal = _begin(clone, commit)
        _save(clone, journal)
        _conclude(clone, journal)


def land(clone: Clone, commit: str, shared: Patch | None = None) -> list[Conflict]:
    """Move to a commit, and merge it into the files. `shared` has uncommitted versions that it already includes."""
    head, target = clone.objects.tree(clone.head), clone.objects.tree(commit)
    paths = clone.paths(target)
    with writing(clone.layer.state_folder), index_locked(clone.repository):
        journal = _begin(clone, commit)
        incoming = difference(head, target)
        _refuse([path for path in sorted(clone.staged() & incoming.keys()) if path not in paths])
        base = patched(head, shared or {})
        pending = difference(base, target).keys() - clone.objects.outside_sparse_checkout()
        conflicts = _update_files(clone, paths, journal, part(base, pending), part(target, pending))
        _conclude(clone, journal)
    return conflicts


def recover(clone: Clone) -> list[Conflict]:
    """Finish a move that was cut short."""
    if (data := read_file(_journal_file(clone))) is None:
        return []
    branch, old, new, prepared, *trees = json.loads(data)
    before, after = ({path: Entry(*entry) for path, entry in tree.items()} for tree in trees)
    journal, conflicts = _Journal(branch, old, new, prepared, before, after), []
    folder = clone.objects.scratch / prepared
    landed = {path for path in after if not os.path.lexists(folder / _NEW / path)}
    landed |= {path for path in before if os.path.lexists(folder / _REMOVED / path)}
    if branch == clone.branch and not _was_undone(clone, journal, landed):
        before, after = (part(tree, tree.keys() - landed) for tree in (before, after))
        with writing(clone.layer.state_folder), index_locked(clone.repository):
            conflicts = _update_files(clone, clone.paths(before, after), journal, before, after)
            if clone.head in (old, new):
                _conclude(clone, journal)
    _journal_file(clone).unlink(missing_ok=True)
    return conflicts


def tidy(clone: Clone) -> None:
    if not _journal_file(clone).exists():
        shutil.rmtree(clone.objects.scratch, ignore_errors=True)


def _was_undone(clone: Clone, journal: _Journal, landed: set[str]) -> bool:
    """Return whether the half-moved files were reset or stashed.

    Taken for edits, they would undo upstream's changes.
    """
    old = part(clone.objects.tree(journal.old), landed)
    replaced = {path: entry for path, entry in old.items() if entry != journal.after.get(path)}
    return clone.head == journal.old and bool(replaced) and clone.objects.from_disk(replaced, replaced) == replaced


def _begin(clone: Clone, commit: str) -> _Journal:
    if (require_branch(clone.repository), clone.repository.commit_id("HEAD")) != (clone.branch, clone.head):
        raise Refused("another git command moved the branch meanwhile. Nothing is lost; sync again.")
    return _Journal(clone.branch, clone.head, commit, "", {}, {})


def _update_files(clone: Clone, paths: MemoryPaths, journal: _Journal, base: Tree, target: Tree) -> list[Conflict]:
    """Merge a change into the files on disk, and return the conflicts.

    A file that changes meanwhile is merged again.
    """
    objects, root, conflicts = clone.objects, clone.repository.root, []
    base, target = ({path: e for path, e in tree.items() if e.mode != SUBMODULE} for tree in (base, target))
    for _ in range(_ROUNDS):
        pending = base.keys() | target.keys()
        marks = {path: _mark(root / path) for path in pending}
        disk = objects.from_disk(pending, base)
        if edited := difference(base, disk):
            _refuse([path for path, entry in edited.items() if path not in paths and entry != target.get(path)])
            # A note may have been renamed, or may link to one that is about to be.
            others = clone.uncommitted().keys() - pending
            marks |= {path: _mark(root / path) for path in others}
            committed = part(objects.tree(clone.head), others)
            base, target, disk = (
                {**base, **committed},
                {**target, **committed},
                disk | objects.from_disk(others, committed),
            )
            paths = clone.paths(base, target, disk)
        merged = merge_trees(objects, paths, base, disk, target)
        conflicts += merged.conflicts
        steps = difference(disk, merged.tree)
        _refuse([path for path, entry in steps.items() if entry and _is_blocked(root, path, steps)])
        folder = objects.temporary()
        objects.check_out(part(merged.tree, steps), folder / _NEW)
        _save(clone, journal._replace(prepared=folder.name, before=part(disk, steps), after=part(merged.tree, steps)))
        # Removals first: an edit to a note's old name would otherwise have nowhere to go.
        ordered = sorted(steps, key=lambda path: steps[path] is not None)
        late = [path for path in ordered if not _carry_out(root, folder, path, steps[path] is None, marks.get(path))]
        if not late:
            return conflicts
        base, target = part(disk, late), part(merged.tree, late)
    raise Refused(f"{join_first(late)} kept changing while it was merged. Nothing is lost; sync again.")


def _carry_out(root: Path, folder: Path, path: str, removes: bool, mark: object) -> bool:
    """Move a file into its place or out of it. Return False if it has changed since `mark`."""
    location = root / path
    source, destination = (location, folder / _REMOVED / path) if removes else (folder / _NEW / path, location)
    destination.parent.mkdir(parents=True, exist_ok=True)
    move = partial(shutil.move, source, destination, shutil.copy)  # a rename, unless git's folder is on another disk
    if not displace(location, lambda: _mark(location) == mark, move):
        return False
    with suppress(OSError):
        for parent in Path(path).parents[:-1] if removes else ():
            if root / parent != Path.cwd():
                (root / parent).rmdir()
    return True


def _mark(location: Path) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file does."""
    try:
        status = location.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    is_folder = location.is_dir() and not location.is_symlink()
    return None if is_folder else (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _is_blocked(root: Path, path: str, steps: Patch) -> bool:
    """Return whether a folder stands where the file must go, or a file or symlink where its folder must."""
    location = root / path
    inside = location.rglob("*") if location.is_dir() and not location.is_symlink() else ()
    obstacles = [file for file in (*inside, *(root / folder for folder in Path(path).parents[:-1])) if _mark(file)]
    return any(steps.get(file.relative_to(root).as_posix(), True) is not None for file in obstacles)


def _conclude(clone: Clone, journal: _Journal) -> None:
    repository, objects = clone.repository, clone.objects
    changed = difference(objects.tree(journal.old), objects.tree(journal.new))
    objects.patch_user_index(changed)
    for path, entry in changed.items():
        if entry and entry.mode == SUBMODULE:
            (repository.root / path).mkdir(parents=True, exist_ok=True)
    if clone.head != journal.new:
        move_ref(repository, f"refs/heads/{journal.branch}", journal.new, journal.old or "")
    _journal_file(clone).unlink()
    clone.refresh()


def _refuse(blocked: list[str]) -> None:
    if blocked:
        raise InTheWay(
            f"upstream changed {join_first(blocked)}, where you have uncommitted work. "
            "Commit or stash it, and sync again."
        )


def _save(clone: Clone, journal: _Journal) -> None:
    replace_file(_journal_file(clone), json.dumps(journal).encode())


def _journal_file(clone: Clone) -> Path:
    return clone.state / "landing.json"
