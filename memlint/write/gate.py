"""Checking a draft by the rules that would judge its commit."""

from enum import StrEnum
from itertools import chain

from memlint.errors import Refused
from memlint.lint.compare import new_findings
from memlint.lint.engine import Linter
from memlint.lint.findings import Finding
from memlint.memory.draft import Draft
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable
from memlint.notes.text import quoted
from memlint.rules.base import Context, Severity
from memlint.rules.registry import RULES
from memlint.storage.config import Config
from memlint.storage.layout import FileRole, Role
from memlint.storage.tables import File

_SAFETY_RULES = [name for name, rule in RULES.items() if rule.is_safety]


class Gate(StrEnum):
    FULL = "full"  # whatever would refuse the commit
    SAFETY = "safety"  # for text that was written elsewhere or earlier: only what would leak or mislead
    NONE = "none"  # where refusing would lose text


class GateRefusal(Refused):
    """A write would have brought errors to `paths`."""

    paths: frozenset[str] = frozenset()


def pass_gate(draft: Draft, gate: Gate) -> list[Finding]:
    """Raise GateRefusal if a draft brings errors to its layer, and return its other new findings."""
    if gate == Gate.NONE:
        return []
    memory = draft.memory
    draft.view.seen.append(memory)
    linter = Linter(memory, draft.view if draft.base is draft.view.main else None)
    findings = new_findings(linter, draft.changes(), _SAFETY_RULES if gate == Gate.SAFETY else None)
    errors = [f for f in findings if f.severity == Severity.ERROR and draft.adopted.isdisjoint(_paths(f))]
    if errors:
        # A duplicate is a fault of both notes, and one telling is enough.
        written = draft.writes()
        told = [error for error in errors if error.path in written] or errors
        # A new file isn't named: its name may have been made from a secret.
        reasons = (f"{f'{draft.label(e.path)}: ' * (e.path in draft.base.places)}{in_words(e)}" for e in told)
        refusal = GateRefusal("\n  ".join(["nothing was written.", *dict.fromkeys(reasons)]))
        removed = [path for path, write in written.items() if write.new is None]  # they may have broken any link
        refusal.paths = frozenset(map(draft.label, chain(removed, *map(_paths, errors))))
        raise refusal
    return [finding.labelled(draft.label) for finding in findings]


def safety_problem(path: str, data: bytes) -> str | None:
    """Return why the safety rules would refuse a file that comes from outside, or None."""
    try:
        file = File(Document(path, data).parsed(), FileRole(Role.NOTE))
    except Unreadable as error:
        return f"It can't be read, since {error}."
    checks = filter(None, (RULES[name].check_note for name in _SAFETY_RULES))
    return next((fault.message for check in checks for fault in check(file, Context(Config(), ()))), None)


def in_words(finding: Finding) -> str:
    """Return a finding in words for someone who is writing a note, and has no line numbers in front of them."""
    if finding.rule == "duplicate-topic":
        return f"{finding.message} Update that note: `memlint add --update {finding.related[0].path}`."
    where = f" It is in {quoted(finding.location.source)}." if finding.rule in ("secret", "hidden-text") else ""
    return f"{finding.message}{where} {finding.advice}"


def _paths(finding: Finding) -> list[str]:
    return [place.path for place in (finding.location, *finding.related)]
