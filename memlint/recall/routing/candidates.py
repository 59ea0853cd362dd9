"""Which notes may be suggested."""

from functools import cached_property

from memlint.memory.lifecycle import is_live, is_session_log
from memlint.memory.memory import Memory
from memlint.memory.startup import startup_files
from memlint.storage.facts import Note
from memlint.storage.layout import Role


class Candidates:
    """A memory's notes and pages, without indexes, logs and what the host loads anyway."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.notes: dict[str, Note] = memory.with_role(Role.NOTE)

    def allows(self, path: str) -> bool:
        """Return whether a note may be suggested. Ask of the best few only: it can take history and links to judge."""
        note = self.notes[path]
        is_a_list = note.is_listing and note.type != "decision" and "paths" not in note.fields
        return not (is_session_log(path, note) or is_a_list or self.is_loaded(path)) and self.is_in_force(path)

    def is_in_force(self, path: str) -> bool:
        from memlint.memory.freshness import is_expired

        return is_live(self.memory, path) and not is_expired(self.memory, path)

    def is_loaded(self, path: str) -> bool:
        return path in self._loaded

    @cached_property
    def _loaded(self) -> set[str]:
        return {file.path for file in startup_files(self.memory)}
