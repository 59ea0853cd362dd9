"""One layer at one snapshot, read as an agent's memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cached_property, wraps
from typing import TYPE_CHECKING, TypeVar, cast

from memlint.git.log import Change
from memlint.memory.contents import Contents
from memlint.storage.layout import is_markdown

if TYPE_CHECKING:
    from memlint.memory.graph import Graph
    from memlint.memory.note_history import NoteHistory

T = TypeVar("T")


class Memory(Contents):
    """Links and history are imported on first use, since most hooks need neither."""

    earlier: Memory | None = None  # while only what a change can have brought is asked for, the state before it

    @cached_property
    def graph(self) -> Graph:
        from memlint.memory.graph import Graph

        return Graph(self, self.past)

    @cached_property
    def past(self) -> NoteHistory:
        """History up to this snapshot, uncommitted changes included."""
        from memlint.memory.note_history import NoteHistory

        return NoteHistory(self)

    def before(self, changes: Iterable[Change], today: date | None = None) -> Memory:
        """Return this memory as it was before some changes, judged by today's config and with today's stores."""
        earlier = Memory(self.layer, self.snapshot.undo(changes), self.config, today or self.today)
        earlier.more_stores = self.signs.stores
        return earlier

    def only_memory(self, changes: Sequence[Change]) -> list[Change]:
        """Return those of the changes that led to this snapshot and concern memory, even a store that is all gone."""

        def concerns(change: Change) -> bool:
            return change.path in self.places or self.could_hold(change.old_path)

        has_lost = any(not (change.new or concerns(change)) and is_markdown(change.path) for change in changes)
        earlier = self.before(changes).layout.places if has_lost else {}
        return [change for change in changes if concerns(change) or change.old_path in earlier]


def once_per_memory(function: Callable[[Memory], T]) -> Callable[[Memory], T]:
    """Keep a function's result on the memory that it was given, as `cached_property` would."""

    @wraps(function)
    def remembered(memory: Memory) -> T:
        if function.__qualname__ not in vars(memory):
            vars(memory)[function.__qualname__] = function(memory)
        return cast(T, vars(memory)[function.__qualname__])

    return remembered
