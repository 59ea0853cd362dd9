"""The project's code, as evidence about notes. With linked memory it is in another repository."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from memlint.memory.citations import Citations
from memlint.memory.memory import Memory
from memlint.storage.layout import is_markdown


class CodeChange(NamedTuple):
    commit: str
    day: date
    subject: str
    path: str


class Code:
    def __init__(self, memory: Memory) -> None:
        self._notes = memory
        self.is_elsewhere = memory.workspace.project.root != memory.workspace.root
        self.memory = memory.workspace.project.memory() if self.is_elsewhere else memory
        self.history = self.memory.workspace.history
        self._citations = Citations(self.memory)

    def cited_by(self, note: str) -> list[str]:
        """The files that a note cites, where it is clear which one it means."""
        meant = (self._citations.present(note, cited) for cited in self._notes.references[note].cited_paths)
        return [paths[0] for paths in meant if len(paths) == 1 and not is_markdown(paths[0])]

    def contents(self, paths: list[str]) -> Iterator[bytes | None]:
        """In no order, and with no download: None for a file that a partial clone lacks."""
        snapshot, edited = self.memory.snapshot, {change.path for change in self.memory.pending}
        yield from snapshot.read_many([path for path in paths if path in edited])
        if self.history.blobs:
            yield from self.history.blobs.read([snapshot.files[path] for path in paths if path not in edited])

    def changes(self, paths: Iterable[str], after: date) -> list[CodeChange]:
        """The commits that edited these files after that day, newest first."""
        query = """
            select commit_id, day, subject, min(path) from changes join commits on id = commit_id
            where path in (select value from json_each(?)) and day > ? and old != '' and source = ''
            group by commit_id order by generation desc
        """
        rows = self.history.database.execute(query, (json.dumps(list(paths)), after.toordinal()))
        return [
            CodeChange(commit, date.fromordinal(day), subject if self._is_in_scope(commit) else "", path)
            for commit, day, subject, path in rows.fetchall()
        ]

    def _is_in_scope(self, commit: str) -> bool:
        """The subject of a commit that touches another scope may speak of it."""
        workspace = self.memory.workspace
        touched = self.history.database.execute("select path from changes where commit_id = ?", (commit,))
        return workspace.scope is None or all(workspace.sees(path) for (path,) in touched)

    def busiest(self, after: date) -> list[tuple[str, int]]:
        """The files that were edited after that day, with their numbers of commits, the busiest first."""
        query = """
            select path, count(*) from changes join commits on id = commit_id
            where day > ? and old = '+' and new = '+' and source = '' group by path order by 2 desc, path
        """
        rows = self.history.database.execute(query, (after.toordinal(),))
        return [(path, count) for path, count in rows if path in self.memory.snapshot.files]

    def commit_when(self, commit: str) -> str | None:
        """The project's commit at the moment of one of the memory's."""
        if not self.is_elsewhere:
            return commit
        (time,) = self._notes.workspace.history.database.execute(
            "select time from commits where id = ?", (commit,)
        ).fetchone()
        query = "select id from commits where time <= ? order by time desc, generation limit 1"
        row = self.history.database.execute(query, (time,)).fetchone()
        return row[0] if row else None
