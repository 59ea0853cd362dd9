"""`check`: everything in a snapshot, or only what a change introduces."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from memlint.errors import MemlintError
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.lint.compare import introduced, touches_memory
from memlint.lint.describe import describe
from memlint.lint.engine import Linter, RatedFault
from memlint.lint.findings import UNTOUCHED, Finding, Report
from memlint.memory.memory import Memory
from memlint.memory.view import NO_MEMORY, View
from memlint.notes.text import plural
from memlint.rules.base import Severity
from memlint.rules.registry import RULES
from memlint.storage.config import Config
from memlint.storage.config_file import ConfigError
from memlint.storage.layer import Layer
from memlint.storage.layout import HOST_INDEX, Role

_ABOUT_OTHER_FILES = [name for name, rule in RULES.items() if rule.sees_code]


def check_all(memory: Memory, paths: Sequence[str] = (), view: View | None = None) -> Report:
    """Return every finding, or those in `paths`: files and folders, from the root."""
    faults = _within(Linter(memory, view).faults(), paths)
    files = sum(map(_selector(paths), memory.places)) if paths else len(memory.places)
    return Report(files, describe(memory, faults), notices=_notices(memory))


def check_layers(view: View, typed: Sequence[str | Path] = ()) -> Report:
    """Return every finding in what the project checks, or only those in the paths that a user typed."""
    files, findings, notices = 0, list[Finding](), list[str]()
    for memory, paths in select_paths(view, typed):
        report = check_all(memory, paths, view if memory is view.main else None)
        files += report.files
        findings += (finding.labelled(partial(view.label, memory)) for finding in report.findings)
        notices += report.notices if memory is view.main else ()
    if not files:
        notices.append("That is not memory. `--store DIR` names a folder of notes." if typed else NO_MEMORY)
    return Report(files, findings, notices=tuple(notices))


def select_paths(view: View, typed: Sequence[str | Path]) -> list[tuple[Memory, list[str]]]:
    """Return each layer to check, with the paths in it. With none typed, that is all of each layer."""
    selected: dict[Memory, list[str]] = {} if typed else {memory: [] for memory in view.checked}
    for path in typed:
        memory = view.code if view.is_in_checkout(path) else view.main
        selected.setdefault(memory, []).extend(existing_paths(memory.layer, [path]))
    return list(selected.items())


def existing_paths(layer: Layer, typed: Sequence[str | Path]) -> list[str]:
    paths = [layer.relative(path) for path in typed]
    if missing := next((path for path in paths if not os.path.lexists(layer.root / path)), None):
        raise MemlintError(f"{missing} doesn't exist.")
    return paths


def check_change(view: View, snapshot: Snapshot, parents: Sequence[str], paths: Sequence[str] = ()) -> Report:
    """Return what a snapshot introduces: the findings that none of its parent commits had."""
    first = parents[0] if parents else None
    try:
        memory = _keeping_stores(Memory(view.layer, snapshot), snapshot.changes_since(first))
        linter, changes = Linter(memory, view), memory.changes_since(first)
        # In a merge, only what differs from every parent is this commit's doing.
        others = [{change.path for change in memory.changes_since(parent)} for parent in parents[1:]]
        memory.changes = [change for change in changes if all(change.path in paths for paths in others)]
        touched = touches_memory(memory, changes)
    except ConfigError:
        if touches_memory(Memory(view.layer, snapshot, Config()), snapshot.changes_since(first)):
            raise
        return UNTOUCHED
    if not touched and not any(change.frees_path for change in changes):
        return UNTOUCHED
    try:
        new = faults = _within(linter.faults(None if touched else _ABOUT_OTHER_FILES), paths)
        for parent in parents:
            new = introduced(linter, new, memory.changes_since(parent), parent)
    except ConfigError:
        if touched:
            raise
        return UNTOUCHED
    view.seen.append(memory)
    if touched:
        return Report(len(memory.places), describe(memory, new), len(faults) - len(new), notices=_notices(memory))
    warnings = [
        rated._replace(severity=Severity.WARNING) if rated.severity == Severity.ERROR else rated for rated in new
    ]
    return UNTOUCHED._replace(files=len(memory.places), findings=describe(memory, warnings))


def _keeping_stores(memory: Memory, changes: list[Change]) -> Memory:
    """Return the memory with each store whose index the change deletes, so that this is no way past the rules."""
    lost = (change.old_path.rpartition("/") for change in changes if change.frees_path)
    roots = [root for root, _, name in lost if name == HOST_INDEX]
    if not roots:
        return memory
    before = memory.before(changes)
    surviving = {place.store for path, place in before.places.items() if path in memory.snapshot.files}
    kept = [(store.root, store.profile) for store in before.stores if store.root in roots and store in surviving]
    config = memory.config._replace(stores=(*memory.config.stores, *kept))
    return Memory(memory.layer, memory.snapshot, config)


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
    if (gap := memory.layer.history.gap) and (notes := memory.with_role(Role.NOTE)):
        from memlint.memory.freshness import freshness

        if unknown := sum(freshness(memory, path).value is None for path in notes):
            notices.append(f"Age unknown for {plural(unknown, 'note')}: {gap}.")
    return tuple(notices)
