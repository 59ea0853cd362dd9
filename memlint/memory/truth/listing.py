"""Claims as `memlint claims` and SQL list them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.memory.truth.judged_claims import claims_of
from memlint.memory.truth.verdict import Judged
from memlint.memory.view import View


class Location(NamedTuple):
    path: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class CheckedClaim(NamedTuple):
    path: str  # of the note
    line: int
    kind: str
    text: str
    verdict: str  # holds, broken or unknown
    evidence: Location | None  # in the code: where it is or, if the claim is broken, where it was
    broken_by: str | None  # a commit; None for a change that is not committed
    now: str | None  # what the code says instead


def list_claims(view: View, memory: Memory, paths: Collection[str]) -> Iterator[CheckedClaim]:
    return (as_listed(claim, view.label(memory, claim.path)) for claim in claims_of(memory, sorted(paths)))


def as_listed(claim: Judged, label: str) -> CheckedClaim:
    _, mention, verdict = claim
    return CheckedClaim(
        label,
        mention.line,
        mention.claim.kind,
        mention.text,
        str(verdict.state),
        Location(verdict.path, verdict.line or None) if verdict.path else None,
        verdict.broken_by or None,
        claim.correction if claim.is_broken else None,
    )
