"""Where notes are looked for, and which of them may be suggested."""

from __future__ import annotations

import os
from functools import cached_property

from memlint.memory.facts import Note
from memlint.memory.layout import LIVE, NOTE
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace

_RETIRED = ("superseded", "archived")
_DATA_FOLDER_VARIABLES = ("HOME", "XDG_DATA_HOME", "USERPROFILE", "LOCALAPPDATA")


def with_personal(memory: Memory) -> list[Memory]:
    """The project's memory, and then the user's personal store if there is one."""
    workspace = memory.workspace

    def personal() -> Workspace:
        from memlint.memory.personal import personal_workspace

        return personal_workspace(workspace)

    # Working out where it would be takes a slow import and two git calls, and most users have none.
    environment = ascii([os.environ.get(name) for name in _DATA_FOLDER_VARIABLES])
    root = workspace.cache.remember("personal root", environment, lambda: str(personal().root))
    if workspace.stores or root == str(workspace.root) or not os.path.isdir(root):
        return [memory]
    return [memory, personal().memory()]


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
