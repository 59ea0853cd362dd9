"""One layer at one snapshot, read as an agent's memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property, wraps
from typing import TYPE_CHECKING, TypeVar, cast

from memlint.git.log import Change
from memlint.memory.contents import Contents

if TYPE_CHECKING:
    from memlint.memory.graph import Graph
    from memlint.memory.note_history import NoteHistory

T = TypeVar("T")


class Memory(Contents):
    """Links and history are imported on first use, since most hooks need neither."""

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
        """Return this memory as it was before some changes, judged by today's config."""
        return Memory(self.layer, self.snapshot.undo(changes), self.config, today or self.today)


def once_per_memory(function: Callable[[Memory], T]) -> Callable[[Memory], T]:
    """Keep a function's result on the memory that it was given, as `cached_property` would."""

    @wraps(function)
    def remembered(memory: Memory) -> T:
        if function.__qualname__ not in vars(memory):
            vars(memory)[function.__qualname__] = function(memory)
        return cast(T, vars(memory)[function.__qualname__])

    return remembered
