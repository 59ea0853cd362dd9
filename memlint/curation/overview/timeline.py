"""History as commits, each with what it did to the files that the report shows."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from memlint.audit.events import Event
from memlint.memory.memory import Memory
from memlint.notes.text import short_id
from memlint.storage.layout import Role


class Touch(NamedTuple):
    action: str
    path: str  # at the time
    page: str | None  # its path now; None if it is gone


class Commit(NamedTuple):
    id: str
    date: date
    author: str
    subject: str  # empty if it may speak of what is out of sight
    touches: list[Touch]


def timeline(memory: Memory, paths: set[str], events: list[Event]) -> Iterator[Commit]:
    """Yield the commits of these events, newest first as they are. `paths` are those of the pages."""
    pages = {path: path for path in paths} | {c.source: c.path for c in memory.pending if c.source and c.path in paths}
    for commit, group in groupby(events, lambda event: event.commit):
        shown = [event for event in group if event.role != Role.SOURCE]
        touches = [Touch(event.action, event.path, pages.get(event.path)) for event in shown]
        # Before a move, the page went by its old path.
        moved = [(event.old_path, pages.pop(event.path)) for event in shown if event.old_path and event.path in pages]
        pages.update(moved)
        if shown:
            yield Commit(short_id(commit), shown[0].date, shown[0].author, shown[0].subject, touches)
