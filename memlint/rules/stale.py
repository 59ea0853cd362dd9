"""A note's freshness is under 0.5: nobody has edited or verified it for a half-life.

Facts about work in progress go out of date in weeks, and the agent can't tell. Age comes from git: a rename, a
reformat or a sweep over many notes is no edit. Commits to the code that a note cites lower its freshness further,
and a page is stale from when `ingest` files a source that bears on it. [Claims](claims.md) that still hold slow this
down, and a dated record of the past is never stale.
It also reports an `open` item untouched for a half-life, a `verified` date in the future, and instructions that
nobody has reviewed for 30 logged sessions. In a store without frontmatter, such as Serena's, a note is reported
only if its cited code changed too, or its name speaks of status or plans.

In a full check, age alone is information. It warns of a note that is `open`, sets its own `decay`, opens with work
under way or is behind its sources, and of a `project` note after two half-lives.

Given, `memory/migration.md`:

    ---
    type: project
    ---
    The billing migration is half done.

Bad, `memory/migration.md`:

    ---
    type: project
    tags: [billing]
    ---
    The billing migration is half done.

Good, `memory/migration.md`:

    ---
    type: project
    ---
    The billing migration is done, but for refunds.

Fix: read it. Then correct it, `memlint verify` it or `memlint archive` it. `decay: never` marks a lasting fact.

Options: `sessions`, after how many session logs instructions are due for a review.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.memory.freshness import (
    STALE,
    Freshness,
    declared_half_life,
    freshness,
    freshness_by_age,
    ingested_sources,
    is_expired,
    is_timeless,
    last_confirmed,
    may_be_stale,
    was_stale,
)
from memlint.memory.lifecycle import is_ahead
from memlint.memory.memory import Memory
from memlint.memory.truth.judged_claims import broken_in, claims_of
from memlint.notes.text import join_first, plural
from memlint.rules.base import Fault, Rule, Severity
from memlint.storage.layout import Role

_OLD = "old"
_UNDER_WAY = (
    r"(?i)\b(?:in progress|under ?way|half done|wip|blocked (?:on|by)|waiting (?:on|for)|next steps?|for now)\b"
)
_OPENING = 1000  # characters
_ADVICE = "If it still holds, run `memlint verify` on it. If not, correct it, or run `memlint archive`."


class Options(NamedTuple):
    sessions: int = 30


def check(memory: Memory) -> Iterator[Fault]:
    for path in _suspects(memory):
        fresh = freshness_by_age(memory, path)
        if fresh.is_stale and not is_expired(memory, path) and not is_timeless(memory, path, fresh):
            yield Fault(path, None, _explain(fresh, memory.notes[path].status == "open"), _ADVICE, _OLD)
    for path, note in memory.with_field("verified").items():
        verified = note.day("verified") if memory.places[path].role == Role.NOTE else None
        if verified and is_ahead(verified, memory.layer.today):
            message = f"`verified` is {verified}, which is in the future, so it doesn't count."
            yield Fault(path, "verified", message, "Set it to the day on which the note was checked.", "future")
    sessions = [path for path in memory.file_lists.sessions if memory.places[path].role == Role.NOTE]
    yield from _unreviewed_instructions(memory, sessions)


def _suspects(memory: Memory) -> list[str]:
    """Return the notes that may be stale. After a change, only those that it, or the days since the last, made so."""
    notes, before = memory.paths_with_role(Role.NOTE), memory.earlier
    asked = memory.asked_about | ingested_sources(memory).keys() if before else memory.asked_about
    if before is None or before.today == memory.today:
        return may_be_stale(memory, list(filter(asked.__contains__, notes)))
    return [path for path in may_be_stale(memory, notes) if path in asked or not was_stale(memory, path, before.today)]


def confirm(faults: list[Fault], memory: Memory) -> Iterator[Fault]:
    """Weigh the claims of the notes that are old. A broken one has its own finding, which says more."""
    old = {fault.path for fault in faults if fault.subject == _OLD}.intersection(memory.asked_about)
    if old and not memory.is_compared:
        broken_in(memory, memory.asked_about)  # so that one search serves every rule
    claims_of(memory, old)
    for fault in faults:
        if fault.subject != _OLD or fault.path not in old:
            yield fault
        elif (fresh := freshness(memory, fault.path)).is_stale and not fresh.broken:
            message = _explain(fresh, memory.notes[fault.path].status == "open")
            yield fault._replace(
                message=message, severity=None if _is_due(memory, fault.path, fresh) else Severity.INFO
            )


def _is_due(memory: Memory, path: str, fresh: Freshness) -> bool:
    """Return whether more than a default half-life says that a note needs a look. Most that are only old still hold."""
    note = memory.notes[path]
    if memory.is_compared or fresh.new_sources or note.status == "open" or declared_half_life(note):
        return True
    is_long_past = memory.places[path].is_in_agent_store and note.type == "project" and (fresh.value or 0) < STALE**2
    return is_long_past or re.search(_UNDER_WAY, memory.document(path).text[:_OPENING]) is not None


def _explain(fresh: Freshness, is_open: bool) -> str:
    if fresh.new_sources:
        return (
            f"The page is behind its sources: {join_first(list(fresh.new_sources))} came in after it was last checked."
        )
    opening = "This item has been open and untouched" if is_open else "Nobody has edited or verified this"
    message = f"{opening} since {fresh.since} ({fresh.age} days; its half-life is {fresh.half_life})."
    if fresh.changed_code:
        commits = plural(sum(fresh.changed_code.values()), "change")
        message += f" The code that it cites has had {commits} since: {join_first(list(fresh.changed_code))}."
    return message


def _unreviewed_instructions(memory: Memory, sessions: list[str]) -> Iterator[Fault]:
    if not sessions:
        return
    days = [day for path in sessions if (day := last_confirmed(memory, path)) and day <= memory.today.toordinal()]
    for path in memory.with_role(Role.INSTRUCTIONS):
        reviewed = last_confirmed(memory, path)
        since = sum(day > reviewed for day in days) if reviewed else 0
        if since >= memory.config.options(RULE.name, Options(), path).sessions:
            yield Fault(path, None, f"These instructions have gone unreviewed for {since} logged sessions.", _ADVICE)


RULE = Rule(
    "stale", Severity.WARNING, __doc__, check_memory=check, confirm=confirm, options=Options(), by_the_clock=True
)
