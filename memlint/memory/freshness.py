"""How far a note can still be trusted: `0.5 ^ (age / half-life)`, less for code that changed under it.

Claims that still hold lengthen the half-life, and a broken one ends freshness.
"""

import math
import re
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.memory.citations import cited_code
from memlint.memory.lifecycle import verified_on
from memlint.memory.memory import Memory, once_per_memory
from memlint.notes.fields import timestamp_on
from memlint.storage.facts import Note
from memlint.storage.layout import HOST_LOADED, PLAIN, Role

STALE = 0.5
EXPIRED_HALF_LIVES = 3
HALF_LIVES = {"never": None, "slow": 365, "normal": 180, "fast": 60}
_DEFAULT_DECAY = {"user": "slow", "feedback": "slow", "project": "fast", "decision": "never", "session": "never"}
_NEWS = r"(?i)(?<![a-z])(?:active|current|progress|roadmap|todo|backlog|priorit|(?:status|plan)\.md)"
_CLOSED = ("resolved", "superseded")
# Each commit to cited code costs a little. The floor keeps busy code from making a young note stale.
_COST_OF_A_COMMIT = 0.95
CODE_FLOOR = 0.7
_MOST_SUPPORT = 3  # each claim that holds adds a half-life, up to so many
_BEHIND = 0.45  # a page that is behind its sources is stale at any age


class IngestedSource(NamedTuple):
    path: str
    day: date
    page_id: str  # the start of the page's content id at that moment


class Freshness(NamedTuple):
    value: float | None  # None: the age is unknown
    age: int | None  # in days
    half_life: int | None  # None: it doesn't decay
    since: date | None  # the later of its last real edit and `verified`
    changed_code: dict[str, int]  # the cited files that changed since, and in how many commits
    new_sources: tuple[str, ...] = ()  # filed since, and bearing on it
    support: int = 0  # claims about what the code says, and not only where it is, that still hold
    broken: int = 0  # claims

    @property
    def is_stale(self) -> bool:
        return self.value is not None and self.value < STALE


def declared_half_life(note: Note) -> int | None:
    decay = note.fields.get("decay")
    return decay if type(decay) is int and decay > 0 else HALF_LIVES.get(decay) if isinstance(decay, str) else None


def half_life(note: Note) -> int | None:
    if "decay" in note.fields and (note.fields["decay"] == "never" or declared_half_life(note)):
        return declared_half_life(note)
    decay = _DEFAULT_DECAY.get(note.type, "normal")
    if note.fields and note.status in ("open", *_CLOSED):
        return None if note.status in _CLOSED else HALF_LIVES[decay] or HALF_LIVES["normal"]
    # A list of links makes no claim, and a record stays true.
    return None if note.is_listing or note.is_of_the_past else HALF_LIVES[decay]


def last_edit(memory: Memory, path: str) -> date | None:
    """Return the day of a file's last real edit, or None where history doesn't say."""
    day = _last_edit(memory, path)
    if day is None and memory.places[path].role not in (Role.NOTE, *HOST_LOADED):
        edits = (version for version in memory.past.versions(path) if version.old != version.new)
        day = None if (edit := next(edits, None)) is None or edit.boundary else edit.day
    return date.fromordinal(day) if day else None


def _last_edit(memory: Memory, path: str) -> int | None:
    edited, stamped = memory.past.last_edit(path)
    # The host's own stamp keeps a note old that git first saw long after it was written.
    stamp = memory.notes[path].day(HOST.files.edit_stamp) if edited and stamped else None
    return min(edited, stamp.toordinal()) if edited and stamp else edited


def last_confirmed(memory: Memory, path: str) -> int | None:
    """Return the ordinal of the day from which a file's age runs: its last edit, or a later `verified`."""
    edited, note = _last_edit(memory, path), memory.notes[path]
    if not note.fields:
        return edited
    if (verified := verified_on(memory, path)) is None:
        return edited
    if edited is None:
        # Without history, a recent check shows that a note is fresh, but an old one shows nothing.
        return verified.toordinal() if (memory.today - verified).days <= (half_life(note) or 0) else None
    return max(edited, verified.toordinal())


def age_stamp(memory: Memory, *paths: str) -> dict[str, object]:
    """Return the field that keeps a new file as old as the oldest of these, whose text it holds. It may be none."""
    day = min(filter(None, (last_confirmed(memory, path) for path in paths)), default=None)
    is_old = day is not None and day < memory.today.toordinal()
    return {HOST.files.edit_stamp: timestamp_on(date.fromordinal(day))} if day and is_old else {}


def freshness(memory: Memory, path: str) -> Freshness:
    from memlint.memory.truth.judged_claims import claims_of, is_reportable  # most hooks need only a note's date

    by_age, claims = freshness_by_age(memory, path), claims_of(memory, [path])
    if broken := sum(is_reportable(memory, claim) for claim in claims):
        return by_age._replace(value=0.0, broken=broken)
    support = len({claim.mention.claim.name for claim in claims if claim.is_support})
    if not (support and by_age.value and by_age.half_life) or declared_half_life(memory.notes[path]):
        return by_age._replace(support=support)
    life = by_age.half_life * (1 + min(support, _MOST_SUPPORT))
    return freshness_by_age(memory, path, life)._replace(support=support)


def is_timeless(memory: Memory, path: str, fresh: Freshness) -> bool:
    """Return whether an old note may be lasting advice. A plain store has no types to tell that from news."""
    store, note = memory.places[path].store, memory.notes[path]
    if store is None or store.profile != PLAIN or note.type or "decay" in note.fields:
        return False
    return not (fresh.changed_code or fresh.new_sources or re.search(_NEWS, path.rpartition("/")[2]))


def freshness_by_age(memory: Memory, path: str, life: int | None = None) -> Freshness:
    """Return a note's freshness before its claims are weighed, by its own half-life or by this one."""
    life = life or (half_life(memory.notes[path]) if memory.places[path].role == Role.NOTE else None)
    confirmed = last_confirmed(memory, path)
    if confirmed is None:
        return Freshness(None if life else 1.0, None, life, None, {})
    age = max(0, memory.today.toordinal() - confirmed)
    cited = cited_code(memory, path, memory.snapshot)
    changed = {file: count for file in cited if (count := memory.past.commits_since(file, confirmed))}
    value = _faded(age, life) * max(CODE_FLOOR, _COST_OF_A_COMMIT ** sum(changed.values())) if life else 1.0
    sources = tuple(
        source.path for source in ingested_sources(memory).get(path, ()) if _is_behind(memory, path, confirmed, source)
    )
    return Freshness(value * (_BEHIND if sources else 1), age, life, date.fromordinal(confirmed), changed, sources)


def _is_behind(memory: Memory, path: str, confirmed: int, source: IngestedSource) -> bool:
    day = source.day.toordinal()
    # Within the day of filing, only a change to the page shows that it came later.
    return confirmed < day or (confirmed == day and memory.snapshot.files[path].startswith(source.page_id))


@once_per_memory
def ingested_sources(memory: Memory) -> dict[str, list[IngestedSource]]:
    """Return the sources that bear on each page. A source lists them as `bears_on: {path: content id}`."""
    found: dict[str, list[IngestedSource]] = {}
    for source, note in memory.with_role(Role.SOURCE).items():
        pages, day = note.fields.get("bears_on"), note.day("ingested")
        for page, page_id in pages.items() if isinstance(pages, dict) else ():
            if day and (current := page if page in memory.notes else memory.past.successor(page)):
                found.setdefault(current, []).append(IngestedSource(source, day, str(page_id)))
    return found


def _faded(age: int, life: int) -> float:
    return math.pow(0.5, age / life)


def may_be_stale(memory: Memory, paths: Collection[str]) -> list[str]:
    """Return the notes less those that are too young to be stale, however much their code has changed."""
    decays = [life for life in HALF_LIVES.values() if life]
    cutoff = memory.today.toordinal() - min(decays) * math.log(STALE / CODE_FLOOR, 0.5)
    special = memory.with_field("decay", HOST.files.edit_stamp).keys() | ingested_sources(memory).keys()
    edits = memory.past.last_edits_of(paths)
    return [path for path, (day, _) in edits.items() if (day or 0) < cutoff or path in special]


def was_stale(memory: Memory, path: str, day: date) -> bool:
    """Return whether age alone had made a note stale by some day."""
    life, confirmed = half_life(memory.notes[path]), last_confirmed(memory, path)
    return bool(life and confirmed and _faded(day.toordinal() - confirmed, life) < STALE)


def expiry(memory: Memory, path: str) -> date | None:
    """Return the last day on which a note holds, if it has one."""
    note = memory.notes[path]
    if not note.fields:
        return None
    days = [note.day("expires")]
    if (life := declared_half_life(note)) and (confirmed := last_confirmed(memory, path)):
        days.append(date.fromordinal(min(confirmed + EXPIRED_HALF_LIVES * life, date.max.toordinal())))
    return min(filter(None, days), default=None)


def is_expired(memory: Memory, path: str) -> bool:
    last_day = expiry(memory, path)
    return last_day is not None and memory.today > last_day


def state_of(memory: Memory, path: str) -> str:
    """Return "expired", "stale", "fresh" or, without history, "unknown"."""
    if is_expired(memory, path):
        return "expired"
    fresh = freshness(memory, path)
    return "unknown" if fresh.value is None else "stale" if fresh.is_stale else "fresh"
