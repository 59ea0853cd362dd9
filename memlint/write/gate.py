"""Checking a note before it is written, by the rules that would judge its commit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from datetime import date

from memlint.errors import Refused
from memlint.lint.engine import Linter, RatedFault
from memlint.lint.findings import Finding, describe
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits, line_span
from memlint.notes.phrase_dates import absolute
from memlint.notes.phrases import find_phrases
from memlint.notes.text import quoted
from memlint.rules.base import ERROR

SAFETY = ("secret", "hidden-text", "private-note", "merge-conflict", "unreadable-file")
_FORM = ("invalid-frontmatter", "schema", "note-shape", "relative-date", "expired", "broken-link", "unwritten-link")
_OVERLAP = ("duplicate-topic", "similar-topic", "conflicting-fact")


def vet(draft: Draft, path: str, rules: Iterable[str] = SAFETY + _FORM + _OVERLAP) -> list[str]:
    """Refuse the errors that the draft brings to a file, and return its other new findings as notices."""
    draft.document(path)
    faults = _faults(draft.memory, path, rules)
    if faults and path in draft.base.notes:
        old = Counter(map(_identity, _faults(draft.base, path, {rated.rule for rated in faults})))
        new = Counter(map(_identity, faults)) - old
        faults = [rated for rated in faults if _identity(rated) in new]
    findings = describe(draft.memory, faults)
    if errors := [finding for finding in findings if finding.severity == ERROR]:
        # The file isn't named: its name may have been made from a secret.
        raise Refused("\n  ".join(["nothing was written.", *dict.fromkeys(map(_reason, errors))]))
    return list(dict.fromkeys(map(_reason, findings)))


def resolve_dates(text: str, today: date, earlier: str = "") -> tuple[str, list[str]]:
    """Write the date for each "yesterday", and say so. A line that `earlier` had is of another day, and stays."""
    document, old_lines = Document("", text.encode()), set(earlier.split("\n"))
    edits, notices = [], []
    for start, end, phrase, _ in find_phrases(document):
        line = document.text[slice(*line_span(document.text, start))]
        if line not in old_lines and (words := absolute(document.prose, start, today)):
            edits.append(Edit(start, end, words))
            notices.append(f"Wrote {quoted(words)} for {quoted(phrase)}.")
    return apply_edits(document.data, edits).decode(), list(dict.fromkeys(notices))


def _faults(memory: Memory, path: str, rules: Iterable[str]) -> list[RatedFault]:
    """Those about the file itself, and about links to its headings."""
    faults = Linter(memory).faults(set(rules))
    linking = {(source, link[3:]) for source, link, target in memory.graph.anchored if target == path}
    return [rated for rated in faults if rated.fault.path == path or rated.fault[:2] in linking]


def _identity(rated: RatedFault) -> tuple[object, ...]:
    return rated.rule, rated.fault.subject, tuple(path for path, _ in rated.fault.related)


def _reason(finding: Finding) -> str:
    if finding.rule == "duplicate-topic":
        return f"{finding.message} Update that note: `memlint add --update {finding.related[0].path}`."
    where = f" It is in {quoted(finding.location.source)}." if finding.rule in SAFETY[:2] else ""
    return f"{finding.message}{where} {finding.advice}"
