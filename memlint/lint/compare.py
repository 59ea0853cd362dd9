"""Which findings a change introduces."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from itertools import groupby

from memlint.git.log import Change, last_day_changed
from memlint.lint.describe import describe
from memlint.lint.engine import Linter
from memlint.lint.findings import Finding
from memlint.memory.lifecycle import seems_installed
from memlint.memory.memory import Memory
from memlint.notes.edits import line_span
from memlint.rules.base import RatedFault, Severity
from memlint.rules.registry import RULES
from memlint.storage.layout import Role


def new_findings(linter: Linter, changes: list[Change], rules: Collection[str] | None = None) -> list[Finding]:
    """Return the findings that some changes introduced: of all the rules that are on, or only of these."""
    linter.memory.compare(changes)
    before = state_before(linter.memory, changes)
    faults, _ = linter.faults_since(before, changes, rules)
    return describe(linter.memory, introduced(linter, faults, before, changes))


def state_before(memory: Memory, changes: list[Change], parent: str | None = None) -> Memory:
    """Return the memory to compare with.

    It is judged by today's config, so that old text stays old; and as of when memory was last committed in `parent`,
    so that what has gone stale since is told once.
    """
    # Time's doing is told to whoever works on the notes, and not to one who changes only the config.
    is_told_the_time = any(memory.could_hold(change.path) or change.path in memory.places for change in changes)
    before = memory.before(changes, _last_committed(memory, parent) if parent and is_told_the_time else None)
    before.compare([])
    return before


def introduced(linter: Linter, faults: list[RatedFault], before: Memory, changes: list[Change]) -> list[RatedFault]:
    """Return those of the faults that were not there before the changes. This is the gate's one test."""
    if not faults:
        return []
    after, rules = linter.memory, {rated.rule for rated in faults}
    before.asked_about = {*(rated.fault.path for rated in faults), *(change.old_path for change in changes)}
    renamed = {change.source: change.path for change in changes if change.source}
    edited = {change.path for change in changes if change.old != change.new}
    # As when a file takes another name and leaves a symlink: git sees no rename, since the old path lives on.
    added = {change.new: change.path for change in changes if not change.old}
    handed_on = {change.path: added[change.old] for change in changes if change.old in added and not change.source}
    by_path = {change.path: change for change in changes}
    old = defaultdict(list)
    for rule, severity, fault in Linter(before, linter.view, linter.context).every_fault(rules):
        for path in filter(None, (renamed.get(fault.path, fault.path), handed_on.get(fault.path))):
            old[rule, severity, path, fault.subject].append(fault)
    new = []
    for rated in _unchanged_lines_first(faults, edited, before, after, renamed):
        rule, severity, fault = rated
        earlier = old[rule, severity, fault.path, fault.subject]
        if not earlier and fault.path in edited and seems_installed(before, fault.path):  # the first edit adopts it
            earlier = old[rule, Severity.INFO, fault.path, fault.subject]
        was_there = bool(earlier) and earlier.pop().amount >= fault.amount
        if rule == "expired" and fault.path in by_path and _is_rewritten(by_path[fault.path], before, after):
            new.append(rated)
        elif not was_there:
            # Time alone refuses no commit.
            new.append(
                rated._replace(severity=Severity.WARNING) if rule == "expired" and severity == Severity.ERROR else rated
            )
    return _confirmed(new, after)


def _confirmed(faults: list[RatedFault], memory: Memory) -> list[RatedFault]:
    kept = []
    for (rule, severity), group in groupby(faults, key=lambda rated: rated[:2]):
        own, confirm = [rated.fault for rated in group], RULES[rule].confirm
        kept += [RatedFault(rule, severity, fault) for fault in (confirm(own, memory) if confirm else own)]
    return kept


def _is_rewritten(change: Change, before: Memory, after: Memory) -> bool:
    """Return whether a change adds a note, brings it out of the archive, rewords it or sets when it expires."""
    if change.old_path not in before.notes or before.places[change.old_path].role == Role.ARCHIVE:
        return True
    old, new = before.notes[change.old_path].fields, after.notes[change.path].fields
    return any(old.get(key) != new.get(key) for key in ("expires", "decay")) or after.past.rewords(change)


def _unchanged_lines_first(
    faults: list[RatedFault], edited: set[str], before: Memory, after: Memory, renamed: dict[str, str]
) -> list[RatedFault]:
    """Sort the faults on old lines first, so that of two alike in a file the one on a new line counts as new."""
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


def _last_committed(memory: Memory, commit: str) -> date | None:
    paths = [*(store.root for store in memory.stores), *memory.host.entries]
    day = last_day_changed(memory.layer.require_git("a comparison"), commit, paths)
    return day and min(day, memory.today)
