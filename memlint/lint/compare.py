"""Which findings a change introduces."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from memlint.git.log import Change, last_day_changed
from memlint.git.repository import literal
from memlint.lint.engine import Linter, RatedFault
from memlint.memory.memory import Memory
from memlint.notes.edits import line_span
from memlint.rules.base import ERROR, WARNING
from memlint.storage.config import CONFIG_FILE
from memlint.storage.layout import ARCHIVE

_BY_THE_CLOCK = {"stale", "expired"}


def introduced(linter: Linter, faults: list[RatedFault], parents: Sequence[str]) -> list[RatedFault]:
    """The faults that no parent commit had. Parents are judged by today's config, so old text stays old."""
    for parent in parents:
        if faults:
            faults = _new_since(linter, faults, parent)
    return faults


def touches_memory(memory: Memory, changes: list[Change]) -> bool:
    """Whether a change reaches a note, an instruction file or the config."""
    configuring = {CONFIG_FILE, *(file for _, file in memory.config.schemas)}
    paths = {path for change in changes for path in (change.path, change.old_path)}
    if any(path in configuring or path in memory.places or path in memory.layout.places for path in paths):
        return True
    if all(change.new and not change.source for change in changes):
        return False
    before = Memory(memory.workspace, memory.snapshot.undo(changes), memory.today, memory.config)
    return not paths.isdisjoint(before.places)


def _new_since(linter: Linter, faults: list[RatedFault], parent: str) -> list[RatedFault]:
    after = linter.memory
    changes = after.snapshot.changes_since(parent)
    rules = {rated.rule for rated in faults}
    then = _last_committed(after, parent) if rules & _BY_THE_CLOCK else after.today
    before = Memory(after.workspace, after.snapshot.undo(changes), then, after.config)
    before.changes = []
    renamed = {change.source: change.path for change in changes if change.source}
    edited = {change.path for change in changes if change.old != change.new}

    # As when CLAUDE.md becomes AGENTS.md and a link to it: git sees no rename, since the old path lives on.
    added = {change.new: change.path for change in changes if not change.old}
    handed_on = {change.path: added[change.old] for change in changes if change.old in added and not change.source}
    by_path = {change.path: change for change in changes}

    old = defaultdict(list)
    for rule, severity, fault in Linter(before, linter.context).faults(rules):
        for path in filter(None, (renamed.get(fault.path, fault.path), handed_on.get(fault.path))):
            old[rule, severity, path, fault.subject].append(fault)

    new = []
    for rated in _unchanged_lines_first(faults, edited, before, after, renamed):
        rule, severity, fault = rated
        earlier = old[rule, severity, fault.path, fault.subject]
        was_there = bool(earlier) and earlier.pop().amount >= fault.amount
        if rule == "expired" and fault.path in by_path and _is_rewritten(by_path[fault.path], before, after):
            new.append(rated)
        elif not was_there:
            # Time alone refuses no commit.
            new.append(rated._replace(severity=WARNING) if rule == "expired" and severity == ERROR else rated)
    return new


def _is_rewritten(change: Change, before: Memory, after: Memory) -> bool:
    """Whether a change adds a note, brings it out of the archive, rewords it or sets when it expires."""
    if change.old_path not in before.notes or before.places[change.old_path].role == ARCHIVE:
        return True
    old, new = before.notes[change.old_path].fields, after.notes[change.path].fields
    return any(old.get(key) != new.get(key) for key in ("expires", "decay")) or after.past.rewords(change)


def _unchanged_lines_first(
    faults: list[RatedFault], edited: set[str], before: Memory, after: Memory, renamed: dict[str, str]
) -> list[RatedFault]:
    """Of two like findings in a file, the one on a line that was there before is the old one."""
    sources = {path: source for source, path in renamed.items()}
    lines: dict[str, set[str]] = {}

    def is_on_new_line(rated: RatedFault) -> bool:
        path, where = rated.fault.path, rated.fault.where
        source = sources.get(path, path)
        if path not in edited or not isinstance(where, tuple) or source not in before.snapshot.files:
            return False
        if path not in lines:
            lines[path] = set((before.snapshot.read(source) or b"").decode(errors="replace").splitlines())
        text = after.document(path).text
        return text[slice(*line_span(text, where[0]))] not in lines[path]

    return sorted(faults, key=is_on_new_line)


def _last_committed(memory: Memory, commit: str) -> date:
    """The day on which memory was last committed: what had gone stale by then has been reported."""
    repository = memory.workspace.repository
    assert repository is not None
    day = last_day_changed(
        repository, commit, literal([*(store.root for store in memory.stores), *memory.host.entries])
    )
    return min(date.fromisoformat(day), memory.today) if day else memory.today
