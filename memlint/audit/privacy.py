"""Keeping the text of private notes out of a review that others may read."""

from __future__ import annotations

from functools import cached_property

from memlint.lint.findings import Finding, Location, Report
from memlint.memory.index_file import entries
from memlint.memory.memory import Memory
from memlint.storage.layout import INDEX

WITHHELD = "(private, so not shown)"


class Discretion:
    """What may not be shown of one state of memory. With `is_needed` false, that is nothing."""

    def __init__(self, memory: Memory, is_needed: bool) -> None:
        self._memory = memory
        self._is_needed = is_needed
        self._lines: dict[str, set[int]] = {}

    @cached_property
    def notes(self) -> set[str]:
        return {path for path, note in self._memory.notes.items() if note.is_private} if self._is_needed else set()

    def hides(self, path: str, line: int) -> bool:
        if path not in self._lines:
            self._lines[path] = self._entry_lines(path)
        return path in self.notes or line in self._lines[path]

    def report(self, report: Report) -> Report:
        return report._replace(findings=list(map(self._finding, report.findings)))

    def _entry_lines(self, path: str) -> set[int]:
        """An index entry repeats what its note says."""
        memory = self._memory
        if not self.notes or path not in memory.notes:
            return set()
        if not (memory.places[path].role == INDEX or memory.notes[path].is_listing):
            return set()
        document = memory.document(path)
        lines: set[int] = set()
        for (start, end), links in entries(document):
            if any(memory.graph.resolve(path, link) in self.notes for link in links):
                lines.update(range(document.position(start)[0], document.position(end)[0] + 1))
        return lines

    def _finding(self, finding: Finding) -> Finding:
        """A message, and its advice, may quote any of the finding's places."""
        places = [finding.location, *finding.related]
        if not any(self.hides(place.path, place.line) for place in places):
            return finding
        location, *related = (Location(place.path, place.line, place.column) for place in places)
        bare = finding._replace(location=location, related=related)
        if finding.rule == "private-note":
            return bare
        advice = "Run `memlint check` in your own clone to see it."
        return bare._replace(message="This concerns a private note, so it is not shown.", advice=advice, fix=None)
