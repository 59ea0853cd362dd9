"""Applying fixes until nothing is left to fix."""

from collections import defaultdict
from collections.abc import Callable, Container

from memlint.lint.findings import Finding, Report
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.notes.edits import Edit

_MAX_ROUNDS = 10


def apply_fixes(
    draft: Draft, check: Callable[[Memory], Report], unsafe: bool = False, skipped: Container[str] = ()
) -> list[Finding]:
    """Put the fixes for what `check` finds into the draft, and return the findings that got one.

    One fix can uncover another, so it checks again until none is left: a second run changes nothing.
    """
    fixed: list[Finding] = []
    for _ in range(_MAX_ROUNDS):
        fixable = [
            finding
            for finding in check(draft.memory).findings
            if finding.fix and (finding.fix.safe or unsafe) and draft.read(finding.path) is not None
            if draft.label(finding.path) not in skipped
        ]
        before = draft.writes()  # a move to another layer changes this one too
        # Edits go first, while their offsets hold.
        fixed += _apply_edits(draft, fixable) or _apply_changes(draft, fixable)
        if draft.writes() == before:
            break
    return fixed


def _apply_edits(draft: Draft, findings: list[Finding]) -> list[Finding]:
    by_path = defaultdict(list)
    for finding in findings:
        if finding.fix and finding.fix.edits:
            by_path[finding.path].append(finding)
    applied = []
    for path, own in by_path.items():
        edits: list[Edit] = []
        reached = 0
        for finding in own:
            assert finding.fix is not None
            if min(edit.start for edit in finding.fix.edits) >= reached:  # or it waits for the next round
                edits += finding.fix.edits
                reached = max(edit.end for edit in edits[-len(finding.fix.edits) :])
                applied.append(finding)
        draft.edit(path, edits)
    return applied


def _apply_changes(draft: Draft, findings: list[Finding]) -> list[Finding]:
    by_change = defaultdict(list)
    # Errors first: a note that is about to be moved away needs no index line.
    for finding in sorted(findings, key=lambda finding: finding.severity != "error"):
        if finding.fix and finding.fix.change:
            by_change[finding.fix.change].append(finding)
    applied: list[Finding] = []
    for change, own in by_change.items():
        present = {finding.path: finding for finding in own if draft.read(finding.path) is not None}
        change(draft, list(present))
        applied += present.values()
    return applied
