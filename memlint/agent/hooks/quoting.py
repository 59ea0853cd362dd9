"""How a note is put to the agent: where it is, how old, and what it says."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memlint.agent.hooks.context import listing, note_heading, paragraphs
from memlint.agent.hooks.event import Event
from memlint.memory.freshness import last_confirmed
from memlint.memory.memory import Memory
from memlint.recall.journal import NAMED, REMINDED, mark
from memlint.storage.usage import Use

_MOST = 6
_WIDTH = 500


if TYPE_CHECKING:
    from memlint.recall.routing.router import Route


class Quote(NamedTuple):
    memory: Memory
    path: str

    @property
    def file(self) -> Path:
        return self.memory.layer.root / self.path

    @property
    def day(self) -> date | None:
        """When this text was last confirmed. Once it is committed that stays so, and history needn't be opened."""
        memory, key = self.memory, self.memory.tables.key(self.path)
        days = memory.layer.cache.table("confirmed")
        if known := days.get(key):
            return date.fromordinal(known)
        confirmed = last_confirmed(memory, self.path)
        if confirmed and all(change.path != self.path for change in memory.pending):
            days.add({key: confirmed}, [key])
        return date.fromordinal(confirmed) if confirmed else None

    def heading(self, event: Event) -> str:
        note = self.memory.notes[self.path]
        return note_heading(self.location(event), self.day, note.summary, self.memory.layer.shared_as)

    def location(self, event: Event) -> str:
        return event.location(self.memory.layer.root, self.path)


def routed_notes(event: Event, routes: "list[Route]") -> str:
    """Return a line for each of the notes that the session has not been shown."""
    lines, broken = [], []
    for found in routes:
        quote = Quote(*event.view.labelled(found.path) or (event.view.main, found.path))
        if not event.session.has_seen(mark(REMINDED, quote.file)) and event.session.claim(mark(NAMED, quote.file)):
            lines.append(quote.heading(event) + " [verify first]" * found.stale)
            event.record_use(quote.memory.layer, Use.SHOWN, quote.path)
            broken += [quote] * bool(found.corrections)
    notes = listing("Notes that bear on this work; read those that you need:", lines, _MOST, _WIDTH)
    return paragraphs(notes, _corrections_to(event, broken))


def _corrections_to(event: Event, quotes: Sequence[Quote]) -> str:
    if not quotes:
        return ""
    from memlint.agent.hooks.corrections import of_notes

    by_memory = {memory: [path for own, path in quotes if own is memory] for memory, _ in quotes}
    return of_notes(event, "The code contradicts these lines of them:", by_memory.items())
