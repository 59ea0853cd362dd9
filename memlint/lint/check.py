"""`check`: everything in a snapshot, or only what a change introduces."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from memlint.errors import MemlintError
from memlint.lint.compare import introduced, state_before
from memlint.lint.describe import describe
from memlint.lint.engine import Linter
from memlint.lint.findings import UNTOUCHED, Finding, Report
from memlint.memory.memory import Memory
from memlint.memory.view import NO_MEMORY, View
from memlint.notes.text import plural
from memlint.rules.base import RatedFault, Severity
from memlint.rules.registry import RULES
from memlint.storage.layer import Layer
from memlint.storage.layout import Role, paths_by_place

_SEE_CODE = [name for name, rule in RULES.items() if rule.sees_code]
_OF_CLAIMS = [name for name, rule in RULES.items() if rule.is_of_claims]
_COUNTED_AT_A_COMMIT = 100  # files. To count old findings, every rule must look at them all


def check_all(memory: Memory, paths: Sequence[str] = (), view: View | None = None) -> Report:
    """Return every finding, or those in `paths`: files and folders, from the root."""
    memory.asked_about = set(filter(_selector(paths), memory.places)) if paths else memory.places.keys()
    faults = _within(Linter(memory, view).faults(), paths)
    return Report(len(memory.asked_about), describe(memory, faults), notices=_notices(memory))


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


def report_change(
    view: View, memory: Memory, parents: Sequence[str], paths: Sequence[str], touched: bool, is_a_branch: bool
) -> Report:
    """Return the findings that none of the parent commits had.

    A change that has not `touched` memory only warns, and so does a claim, unless it is a branch that breaks it.
    """
    linter = Linter(memory, view)
    has_freed = any(change.frees_path for change in memory.changes)
    rules = None if touched else _SEE_CODE if has_freed else _OF_CLAIMS
    # What time did is told once, at a commit. It is no branch's doing.
    states = []
    for parent in parents:
        changes = memory.changes_since(parent)
        states.append((state_before(memory, changes, None if is_a_branch else parent), changes))
    suspects, others = linter.faults_since(*states[0], rules) if states else (linter.faults(rules), [])
    new = suspects = _within(suspects, paths)
    for state in states:
        new = introduced(linter, new, *state)
    view.seen.append(memory)

    def may_block(rule: str) -> bool:
        return is_a_branch if rule in _OF_CLAIMS else touched

    findings = describe(memory, (rated if may_block(rated.rule) else _warning(rated) for rated in new))
    if touched:
        counts_all = is_a_branch or len(memory.places) <= _COUNTED_AT_A_COMMIT
        old = len(_within(linter.faults() if counts_all else [*suspects, *others], paths)) - len(new)
        return Report(len(memory.places), findings, old, notices=_notices(memory), may_have_more_old=not counts_all)
    return UNTOUCHED._replace(files=len(memory.places), findings=findings, blocking=is_a_branch and bool(findings))


def claims_broken_in(view: View, memory: Memory) -> list[Finding]:
    """Return a warning for each claim that a compared change to the code breaks in memory that is kept elsewhere."""
    findings = describe(memory, map(_warning, Linter(memory).faults(_OF_CLAIMS)))
    return [finding._replace(fix=None).labelled(partial(view.label, memory)) for finding in findings]


def _warning(rated: RatedFault) -> RatedFault:
    return rated._replace(severity=Severity.WARNING) if rated.severity == Severity.ERROR else rated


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
        if not any(place.store and place.store.root == root for place in paths_by_place(memory.places))
    ]
    if (gap := memory.layer.history.gap) and (notes := memory.paths_with_role(Role.NOTE)):
        from memlint.memory.freshness import freshness_by_age

        if unknown := sum(freshness_by_age(memory, path).value is None for path in notes):
            notices.append(f"Age unknown for {plural(unknown, 'note')}: {gap}.")
    return tuple(filter(None, [memory.config.missing_base, *notices]))
