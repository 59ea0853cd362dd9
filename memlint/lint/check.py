"""`check`: everything in a snapshot, or only what a change introduces."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from memlint.errors import MemlintError
from memlint.git.log import Change
from memlint.git.repository import Repository
from memlint.git.snapshot import Snapshot, index_snapshot, staged_changes
from memlint.lint.compare import introduced, touches_memory
from memlint.lint.engine import Linter, RatedFault
from memlint.lint.findings import Report, describe
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.notes.text import plural
from memlint.rules.base import ERROR, WARNING
from memlint.storage.config import Config, ConfigError
from memlint.storage.layout import HOST_INDEX, NOTE, is_markdown

_NOTHING = Report(0, [], old=0, blocking=False)
_ABOUT_OTHER_FILES = ("broken-link", "dead-reference")


def check_all(memory: Memory, paths: Sequence[str] = ()) -> Report:
    """Every finding, or those in `paths` (files and folders, from the root)."""
    faults = _within(Linter(memory).faults(), paths)
    files = sum(map(_selector(paths), memory.places)) if paths else len(memory.places)
    return Report(files, describe(memory, faults), notices=_notices(memory))


def check_staged(workspace: Workspace, paths: Sequence[str] = ()) -> Report:
    """What the commit being made introduces."""
    repository = require_git(workspace, "--staged")
    staged = staged_changes(repository, repository.head)
    # Code that is added or edited can break nothing, so most commits end here.
    if not any(is_markdown(c.path) or c.path.endswith((".toml", ".json")) or c.source or not c.new for c in staged):
        return _NOTHING
    parents = [repository.head, *repository.merge_heads()] if repository.head else []
    return check_change(workspace, index_snapshot(repository, staged), parents, paths)


def check_change(workspace: Workspace, snapshot: Snapshot, parents: Sequence[str], paths: Sequence[str] = ()) -> Report:
    """What a snapshot introduces: the findings that none of its parent commits had."""
    changes = snapshot.changes_since(parents[0] if parents else None)
    try:
        linter = Linter(_keeping_stores(workspace.memory(snapshot), changes))
        memory = linter.memory
        changes = memory.snapshot.changes_since(parents[0] if parents else None)
        # In a merge, only what differs from every parent is this commit's doing.
        others = [{change.path for change in memory.snapshot.changes_since(parent)} for parent in parents[1:]]
        memory.changes = [change for change in changes if all(change.path in paths for paths in others)]
        touched = touches_memory(memory, changes)
    except ConfigError:
        if touches_memory(Memory(workspace, snapshot, workspace.today, Config()), changes):
            raise
        return _NOTHING
    if touched:
        faults = _within(linter.faults(), paths)
        new = introduced(linter, faults, parents)
        return Report(len(memory.places), describe(memory, new), len(faults) - len(new), notices=_notices(memory))
    if all(change.new and not change.source for change in changes):
        return _NOTHING
    try:
        new = introduced(linter, _within(linter.faults(_ABOUT_OTHER_FILES), paths), parents)
    except ConfigError:
        return _NOTHING
    warnings = [rated._replace(severity=WARNING) if rated.severity == ERROR else rated for rated in new]
    return _NOTHING._replace(files=len(memory.places), findings=describe(memory, warnings))


def _keeping_stores(memory: Memory, changes: list[Change]) -> Memory:
    """A store is found by its index, but a change can't slip past the rules by deleting that."""
    lost = (change.old_path.rpartition("/") for change in changes if change.source or not change.new)
    roots = [root for root, _, name in lost if name == HOST_INDEX]
    if not roots:
        return memory
    before = Memory(memory.workspace, memory.snapshot.undo(changes), memory.today, memory.config)
    surviving = {place.store for path, place in before.places.items() if path in memory.snapshot.files}
    kept = [(store.root, store.profile) for store in before.stores if store.root in roots and store in surviving]
    config = memory.config._replace(stores=(*memory.config.stores, *kept))
    return Memory(memory.workspace, memory.snapshot, memory.today, config)


def require_git(workspace: Workspace, what: str) -> Repository:
    if workspace.repository is None:
        raise MemlintError(f"{what} needs git, and {workspace.root} is not in a repository. Run `memlint init`.")
    return workspace.repository


def _selector(paths: Sequence[str]) -> Callable[[str], bool]:
    prefixes = tuple(f"{path}/".lstrip("/") for path in paths)
    return lambda path: f"{path}/".startswith(prefixes)


def _within(faults: list[RatedFault], paths: Sequence[str]) -> list[RatedFault]:
    selected = _selector(paths)
    return [rated for rated in faults if selected(rated.fault.path)] if paths else faults


def _notices(memory: Memory) -> tuple[str, ...]:
    notices = [
        f"memlint.toml names the store {root}/, which holds no markdown that git sees."
        for root, _ in memory.config.stores
        if not any(place.store and place.store.root == root for place in set(memory.places.values()))
    ]
    if (gap := memory.workspace.history.gap) and (notes := memory.with_role(NOTE)):
        from memlint.memory.freshness import freshness

        if unknown := sum(freshness(memory, path).value is None for path in notes):
            notices.append(f"Age unknown for {plural(unknown, 'note')}: {gap}.")
    return tuple(notices)
