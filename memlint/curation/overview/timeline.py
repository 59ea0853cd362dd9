"""History as commits, each with what it did to the files that the report shows."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from memlint.audit.events import Event
from memlint.curation.overview.screen import Screen
from memlint.memory.memory import Memory
from memlint.notes.secrets import mask
from memlint.storage.layout import SOURCE


class Touch(NamedTuple):
    action: str
    path: str  # at the time
    page: int | None  # what the file is now; None if it is gone


class Commit(NamedTuple):
    id: str
    date: date
    author: str
    subject: str  # empty if it may speak of what is out of sight
    touches: list[Touch]


def timeline(memory: Memory, screen: Screen, numbers: dict[str, int], events: list[Event]) -> Iterator[Commit]:
    """Newest first, as `events` are."""
    pages = numbers | {c.source: numbers[c.path] for c in memory.pending if c.source and c.path in numbers}
    for commit, group in groupby(events, lambda event: event.commit):
        shown = [event for event in group if event.role != SOURCE and event.path not in screen.paths]
        touches = [Touch(event.action, mask(event.path), pages.get(event.path)) for event in shown]
        # Before a move, the page went by its old path.
        moved = [(event.old_path, pages.pop(event.path)) for event in shown if event.old_path and event.path in pages]
        pages.update(moved)
        if shown:
            subject = "" if commit in screen.commits else screen.clean(shown[0].subject)
            yield Commit(commit[:8], shown[0].date, mask(shown[0].author), subject, touches)
