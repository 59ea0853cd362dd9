"""Findings as people and programs get them: located, and with their fixes."""

from collections.abc import Callable
from typing import NamedTuple

from memlint.rules.base import Fix, Severity

HIDDEN_FINDING = "This concerns a private note, so it is not shown."


class Location(NamedTuple):
    path: str
    line: int = 1
    column: int = 1
    length: int = 0  # of the marked part of the line; 0 for a file as a whole
    source: str = ""  # the line


class Finding(NamedTuple):
    rule: str
    severity: Severity
    location: Location
    message: str
    advice: str
    related: list[Location]
    fix: Fix | None

    @property
    def path(self) -> str:
        return self.location.path

    def labelled(self, label: Callable[[str], str]) -> "Finding":
        """Return the finding with its paths as `label` gives them."""
        location, *related = (place._replace(path=label(place.path)) for place in (self.location, *self.related))
        return self._replace(location=location, related=related)


class SuppressionChange(NamedTuple):
    """A `memlint: ignore` comment that came or went."""

    action: str
    path: str
    line: int
    rule: str
    text: str  # the last line that it covers


class Report(NamedTuple):
    files: int
    findings: list[Finding]
    old: int | None = None  # in a comparison: how many findings were there before
    blocking: bool = True  # False for a change that touches no memory
    notices: tuple[str, ...] = ()
    loosened: tuple[str, ...] = ()  # each way in which a branch is judged more loosely, and the file that does it
    silenced: tuple[SuppressionChange, ...] = ()  # and each suppression that it adds
    may_have_more_old: bool = False  # a commit to a large store counts only those that it comes across

    def fails(self, strict: bool = False) -> bool:
        failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
        return self.blocking and any(finding.severity in failing for finding in self.findings)


class Fixed(NamedTuple):
    findings: list[Finding]  # those that were mended
    diff: dict[str, str] | None  # by file; only for a preview
    skipped: tuple[str, ...]  # files whose fixes would have brought an error


UNTOUCHED = Report(0, [], old=0, blocking=False)  # of a change that touches no memory
