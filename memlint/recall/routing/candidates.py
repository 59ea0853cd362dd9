"""Which notes may be suggested."""

from functools import cached_property

from memlint.memory.lifecycle import is_live
from memlint.memory.memory import Memory
from memlint.memory.startup import startup_files
from memlint.notes.records import is_session_log
from memlint.storage.facts import Note
from memlint.storage.layout import Role


class Candidates:
    """A memory's notes and pages, without indexes, logs and what the host loads anyway."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.paths = dict.fromkeys(memory.paths_with_role(Role.NOTE))

    def with_field(self, field: str) -> dict[str, Note]:
        return {path: note for path, note in self.memory.with_field(field).items() if path in self.paths}

    def allows(self, path: str) -> bool:
        """Return whether a note may be suggested. Ask of the best few only: it can take history and links to judge."""
        note = self.memory.notes[path]
        is_a_list = note.is_listing and note.type != "decision" and "paths" not in note.fields
        return not (is_session_log(path, note.type) or is_a_list or path in self.loaded) and self.is_in_force(path)

    def is_in_force(self, path: str) -> bool:
        from memlint.memory.freshness import is_expired

        return is_live(self.memory, path) and not is_expired(self.memory, path)

    @cached_property
    def loaded(self) -> set[str]:
        """The files that are in every session."""
        return {file.path for file in startup_files(self.memory)}
