"""What a sync did."""

from collections.abc import Callable
from typing import NamedTuple

from memlint.lint.findings import Finding
from memlint.rules.base import Severity
from memlint.share.merging import Conflict

SYNCED = "synced"  # this clone and upstream agree, but for what is held back
PROPOSED = "proposed"
WAITING = "waiting"  # the remote didn't answer in time
LOCAL = "local"  # there is no remote
STOPPED = "stopped"  # an outgoing commit holds what must not be shared


NOT_SYNCED = "not-synced"  # in place of a rule, for a file that is none of sync's
WAITS = "waits"  # and for one that needs code, or another proposal, to be merged first
DECLINED = "declined"  # and for one whose proposal was closed


class Changed(NamedTuple):
    action: str  # add, update, rename, archive, restore or remove
    path: str
    source: str | None = None  # its path before


class Held(NamedTuple):
    path: str
    rule: str  # `link` if it waits only for another note
    reason: str
    severity: str = Severity.ERROR
    partly: bool = False  # the rest of its change was synced
    related: tuple[str, ...] = ()


class Leak(NamedTuple):
    commit: str
    path: str | None  # None for the commit's message
    rule: str  # secret or private-note


class Proposal(NamedTuple):
    branch: str
    changes: list[Changed]
    updated: bool  # by this sync
    url: str | None  # where to open the pull request, for a host that memlint knows


class SyncResult(NamedTuple):
    status: str
    upstream: str | None
    committed: list[Changed]
    received: list[Changed]
    pushed: int  # commits
    waiting: list[Changed]  # not yet upstream
    held: list[Held]
    conflicts: list[Conflict]
    findings: list[Finding]  # of what was received or merged, and of rules that were cut
    leaks: list[Leak]
    proposals: list[Proposal]  # all that are open, and last the one that was asked for
    backup: str | None  # the ref that keeps the commits that a rebuild or a reviewer replaced
    notices: list[str]
    elsewhere: int = 0  # held notes, conflicts and errors in scopes that this project doesn't see

    @classmethod
    def nothing(cls, upstream: str | None) -> "SyncResult":
        return cls(SYNCED, upstream, [], [], 0, [], [], [], [], [], [], None, [])

    @property
    def proposal(self) -> Proposal | None:
        return self.proposals[-1] if self.proposals else None

    @property
    def fails(self) -> bool:
        severities = [*(finding.severity for finding in self.findings), *(held.severity for held in self.held)]
        return self.status == STOPPED or Severity.ERROR in severities

    @property
    def is_unfinished(self) -> bool:
        return self.status != SYNCED or self.fails

    def seen_through(self, sees: Callable[[str], bool]) -> "SyncResult":
        def visible(changes: list[Changed]) -> list[Changed]:
            return [c._replace(source=c.source if sees(c.source or "") else None) for c in changes if sees(c.path)]

        vague = "It clashes with a note in another scope."
        held = [
            h if all(map(sees, h.related)) else h._replace(reason=vague, related=()) for h in self.held if sees(h.path)
        ]
        conflicts = [conflict for conflict in self.conflicts if sees(conflict.path)]
        findings = [f for f in self.findings if sees(f.path) and all(sees(other.path) for other in f.related)]
        return self._replace(
            committed=visible(self.committed),
            received=visible(self.received),
            waiting=visible(self.waiting),
            held=held,
            conflicts=conflicts,
            findings=findings,
            leaks=[leak if sees(leak.path or "") else leak._replace(path="another scope") for leak in self.leaks],
            proposals=[proposal._replace(changes=visible(proposal.changes)) for proposal in self.proposals],
            elsewhere=len([*self.held, *self.conflicts, *self.findings]) - len([*held, *conflicts, *findings]),
        )
