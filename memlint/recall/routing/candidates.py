"""Where notes are looked for, and which of them may be suggested."""

from __future__ import annotations

from functools import cached_property

from memlint.memory.memory import Memory
from memlint.recall.user_data import own_workspaces
from memlint.storage.facts import Note
from memlint.storage.layout import LIVE, NOTE

_RETIRED = ("superseded", "archived")


def with_personal(memory: Memory) -> list[Memory]:
    """The project's memory, and then the user's personal store if there is one."""
    others = [] if memory.workspace.stores else own_workspaces(memory.workspace)[1:]
    return [memory, *(personal.memory() for personal in others)]


class Candidates:
    """A memory's notes and pages, without indexes, logs and what the host loads anyway."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.notes: dict[str, Note] = memory.with_role(NOTE)

    def allows(self, path: str) -> bool:
        """Asked of the best few only, since expiry and replacement can take history and links to judge."""
        from memlint.memory.freshness import is_expired

        note = self.notes[path]
        if note.status in _RETIRED or note.type == "session" or (note.is_listing and note.type != "decision"):
            return False
        return path not in self._loaded and path not in self._superseded and not is_expired(self.memory, path)

    @cached_property
    def _loaded(self) -> set[str]:
        bases = {"", self.memory.workspace.base}
        return {file.path for base in bases for file in self.memory.host.at_launch(base)}

    @cached_property
    def _superseded(self) -> set[str | None]:
        memory = self.memory
        sources = [path for path, note in memory.notes.items() if "supersedes" in note.fields]
        edges = (edge for path in sources if memory.places[path].role in LIVE for edge in memory.graph.edges(path))
        return {edge.target for edge in edges if edge.link.kind == "supersedes" and edge.target != edge.source}
