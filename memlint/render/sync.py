"""What a sync did, as text and as data."""

from collections.abc import Iterator
from typing import Any

from memlint.notes.text import plural, short_id
from memlint.render.findings import finding_data, finding_lines
from memlint.render.terminal import bold, coloured, dim
from memlint.rules.base import Severity
from memlint.share.changes import spelt_out
from memlint.share.outcome import DECLINED, LOCAL, NOT_SYNCED, STOPPED, WAITING, WAITS, Changed, Proposal, SyncResult

_MAX_LISTED = 12


def sync_text(outcome: SyncResult, command: str = "memlint sync") -> str:
    lines = [*_changes("Committed", outcome.committed), *_changes("Received", outcome.received), *_problems(outcome)]
    if outcome.backup:
        lines.append(f"The earlier commits are kept, on this machine only, in {outcome.backup}.")
    return "\n".join([*lines, *outcome.notices, *_ending(outcome, command)])


def sync_data(outcome: SyncResult) -> dict[str, Any]:
    data: dict[str, Any] = outcome._asdict()
    return data | {"proposal": outcome.proposal, "findings": list(map(finding_data, outcome.findings))}


def _changes(title: str, changes: list[Changed]) -> Iterator[str]:
    if changes:
        yield bold(f"{title}:")
        yield from (f"  {spelt_out(change)}" for change in changes[:_MAX_LISTED])
    if len(changes) > _MAX_LISTED:
        yield dim(f"  and {len(changes) - _MAX_LISTED:,} more")


def _problems(outcome: SyncResult) -> Iterator[str]:
    if outcome.held:
        yield coloured("Held back, and left as it is:", Severity.WARNING)
        for held in outcome.held[: 2 * _MAX_LISTED]:
            yield f"  {held.path}{' (in part)' * held.partly} [{held.rule}] {held.reason}"
    if len(outcome.held) > 2 * _MAX_LISTED:
        yield dim(f"  and {len(outcome.held) - 2 * _MAX_LISTED:,} more")
    if any(
        held.rule not in ("link", "private-note", "lost-content", NOT_SYNCED, WAITS, DECLINED) for held in outcome.held
    ):
        yield "  `memlint check` shows each place and its fix. The next sync takes what is mended."
    if outcome.conflicts:
        yield coloured("Changed on both sides, and both versions are kept:", Severity.WARNING)
        yield from (f"  {conflict.path} and {conflict.copy}" for conflict in outcome.conflicts)
        yield "  Keep what is true in the first, and delete the second. `memlint curate` lists them until then."
    if outcome.findings:
        yield bold("What was synced brings:")
        yield from (line for finding in outcome.findings for line in finding_lines(finding))
    if outcome.elsewhere:
        yield f"Other scopes have {plural(outcome.elsewhere, 'problem')}. Run `memlint check` in the memory repository."


def _ending(outcome: SyncResult, command: str) -> Iterator[str]:
    upstream = outcome.upstream or ""
    if outcome.status == STOPPED:
        yield coloured("Nothing was pushed, since these commits would publish what must stay here:", Severity.ERROR)
        for leak in outcome.leaks:
            what = "a secret" if leak.rule == "secret" else "a private note"
            yield f"  commit {short_id(leak.commit)}: {what}, in {leak.path or 'its message'}"
        yield f"Mend the files, then run `{command} --rebuild`."
        yield "It replaces the unpushed commits with one made from the files, and keeps the old ones in a local ref."
    elif outcome.status == LOCAL:
        yield "There is no remote, so this stays here. `git remote add origin URL` adds one."
    elif outcome.status == WAITING:
        yield from _changes(f"Waiting for {upstream}", outcome.waiting)
        yield "The next sync sends them." if outcome.waiting else "Nothing is waiting to be sent."
    elif outcome.proposals:
        yield from (line for proposal in outcome.proposals for line in _proposal(proposal, upstream))
    elif outcome.pushed:
        yield f"Pushed {plural(outcome.pushed, 'commit')} to {upstream}."
    elif not upstream:  # only shared layers serve this project
        yield "This project has no memory of its own to send."
    elif outcome.held or outcome.notices:
        yield f"Nothing {'else ' * bool(outcome.held)}to send to {upstream}."
    else:
        yield f"Up to date with {upstream}."


def _proposal(proposal: Proposal, upstream: str) -> Iterator[str]:
    yield from _changes(
        f"{'Proposed' if proposal.updated else 'Already proposed'} on {proposal.branch}", proposal.changes
    )
    where = f": {proposal.url}" if proposal.url else "."
    request = f"Open a pull request from {proposal.branch} into {upstream}, unless one is open{where}"
    yield request if proposal.changes else f"{proposal.branch} now proposes nothing."
    if proposal.changes and not proposal.updated:
        yield dim("If it was closed unmerged, delete that branch, and it won't be proposed again.")
