"""Turning faults into findings."""

from collections.abc import Iterable
from functools import cache

from memlint.lint.conventions import CONVENTION
from memlint.lint.findings import Finding, Location
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.rules.base import RatedFault, Where
from memlint.rules.registry import RULES


def describe(memory: Memory, faults: Iterable[RatedFault]) -> list[Finding]:
    """Return the faults as findings. Only now are files read again, so faults that nobody sees cost little."""

    @cache
    def line(path: str, start: int, end: int) -> str:
        return memory.document(path).masked[start:end]

    @cache
    def secrets(path: str) -> list[str]:
        document = memory.document(path) if path in memory.notes else None
        return [document.text[start:end] for start, end, _ in document.secrets] if document else []

    def locate(path: str, where: Where) -> Location:
        if where is None or path not in memory.notes or (span := _span(memory.document(path), where)) is None:
            return Location(path)
        document = memory.document(path)
        start, end = document.line_span(span[0])
        return Location(path, *document.position(span[0]), max(1, min(span[1], end) - span[0]), line(path, start, end))

    def hide(text: str, paths: Iterable[str]) -> str:
        # Out of its context a secret may no longer be recognised, so the file's own are hidden by value.
        for secret in (secret for path in paths for secret in secrets(path)):
            text = text.replace(secret, "*" * len(secret))
        return text

    findings, faults = [], list(faults)
    memory.read_ahead(rated.fault.path for rated in faults)
    for name, severity, fault in faults:
        paths = [fault.path, *(path for path, _ in fault.related)]
        mend = RULES[name].fix
        fix = mend(fault, memory) if mend and fault.subject != CONVENTION else None
        related = [locate(*other) for other in fault.related]
        location = locate(fault.path, fault.where)
        findings.append(Finding(name, severity, location, hide(fault.message, paths), fault.advice, related, fix))
    return sorted(findings, key=lambda finding: (finding.location[:3], finding.rule, finding.message))


def _span(document: Document, where: tuple[int, int] | str) -> tuple[int, int] | None:
    if isinstance(where, tuple):
        return where
    place = document.header.place(where)
    return None if place is None else (place.start, place.end)
