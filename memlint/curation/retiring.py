"""Notes that have done their work. Age alone retires only a session log."""

from collections.abc import Iterator
from datetime import date

from memlint.curation.items import Item
from memlint.memory.freshness import last_confirmed
from memlint.memory.lifecycle import reports_on_work, successors, verified_on
from memlint.memory.memory import Memory
from memlint.memory.truth.judged_claims import claims_of, correction_lines
from memlint.notes.records import day_in_name, is_session_log
from memlint.storage.layout import Role, stem_of

SESSION_DAYS = 60
_LESSONS = ("blocker", "pattern", "feedback")  # they are worth most once they are resolved


def retiring_items(memory: Memory) -> Iterator[Item]:
    notes, replaced = memory.with_role(Role.NOTE, Role.LOG), successors(memory)
    for path, note in notes.items():
        if note.fields and (last_day := note.day("expires")) and last_day < memory.today:
            kind, summary = "expired", f"Its author set it to expire on {last_day}."
        elif path in replaced:
            kind, summary = "superseded", f"{replaced[path]} supersedes it."
        elif note.status == "superseded":
            kind, summary = "superseded", "It is marked as superseded."
        elif note.fields.get("decay") == "never":
            continue
        elif note.status == "resolved" and note.type not in _LESSONS:
            kind, summary = "resolved", "It is marked as resolved."
        elif (
            is_session_log(path, note.type)
            and (day := _session_day(memory, path))
            and (memory.today - day).days > SESSION_DAYS
        ):
            kind, summary = "old-session", f"This session log is from {day}."
        else:
            continue
        yield Item(kind, path, summary, command=("archive", path), mechanical=can_be_archived(memory, path))


def can_be_archived(memory: Memory, path: str) -> bool:
    """Return False for a note that `archive` would refuse, saying why."""
    return path not in memory.host.importers and memory.document(path).header.readable


def _session_day(memory: Memory, path: str) -> date | None:
    """Return the day in a log's name, or else that of its last edit; or a later day on which it was verified."""
    edited = last_confirmed(memory, path)
    written = day_in_name(stem_of(path)) or (date.fromordinal(edited) if edited else None)
    return written and max(written, verified_on(memory, path) or written)


def old_report_items(memory: Memory) -> Iterator[Item]:
    """Yield the reports on one piece of work whose code has moved on. `check` leaves them alone."""
    reports = [path for path in memory.notes if reports_on_work(memory, path)]
    claims_of(memory, reports)  # in one search
    for path in reports:
        if wrong := correction_lines(memory, path):
            summary = "The code has moved on from this report. Keep what still matters in a note, and archive it."
            yield Item("old-report", path, summary, wrong, ("archive", path), weight=len(wrong))
