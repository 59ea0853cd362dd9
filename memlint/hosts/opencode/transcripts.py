"""opencode's transcripts are rows of one database. Each session is read as if it were a file in that."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from memlint.hosts.events import Json
from memlint.hosts.opencode import Opencode
from memlint.hosts.payloads import object_at, text_at
from memlint.hosts.pieces import Call, Output, Piece
from memlint.hosts.transcripts import Launch, Owner, Transcripts
from memlint.hosts.turns import SUMMARY, USER

_TIME = "strftime('%Y-%m-%dT%H:%M:%fZ', {}.time_created / 1000.0, 'unixepoch')"
_PARTS = f"""
    select cast(json_object(
        'id', part.id, 'time', {_TIME.format("part")}, 'role', json_extract(message.data, '$.role'),
        'is_summary', json_type(message.data, '$.summary') = 'true', 'part', json(part.data)
    ) as blob)
    from part join message on message.id = message_id
    where part.session_id = ? and json_valid(part.data) and json_valid(message.data)
    order by message.time_created, message.id, part.id
"""


class OpencodeTranscripts(Transcripts):
    host: Opencode = Opencode()

    def find(self, roots: Collection[Path] | None = None) -> list[Path]:
        sessions = self._query("select id, directory from session")
        ids = (key for key, folder in sessions if roots is None or any(map(Path(folder).is_relative_to, roots)))
        return [self.host.database / key for key in ids]

    def with_subagents(self, transcript: Path) -> list[Path]:
        children = self._query("select id from session where parent_id = ?", transcript.name)
        return [transcript, *(transcript.with_name(key) for (key,) in children)]

    def count_unreadable(self, roots: Collection[Path]) -> int:
        return int(self.host.database.exists() and not self._query("select count(*) from session"))

    def owner(self, file: Path) -> Owner:
        for (parent,) in self._query("select parent_id from session where id = ? and parent_id not null", file.name):
            return Owner(file.with_name(parent), parent, file.name)
        return Owner(file, file.name)

    def launch(self, file: Path) -> Launch | None:
        rows = self._query(f"select {_TIME.format('session')}, directory from session where id = ?", file.name)
        return Launch(*rows[0]) if rows else None

    def extent(self, file: Path) -> tuple[int, int]:
        query = "select count(*), coalesce(max(time_updated), 0) from part where session_id = ?"
        parts, updated = (self._query(query, file.name) or [(0, 0)])[0]
        return parts, updated

    def open(self, file: Path) -> IO[bytes]:
        return BytesIO(b"".join(row + b"\n" for (row,) in self._query(_PARTS, file.name)))

    def pieces(self, row: Json, state: Json) -> Iterator[Piece]:
        piece, part = Piece(text_at(row, "id"), text_at(row, "time")), object_at(row, "part")
        run, is_typed = object_at(part, "state"), row.get("role") == USER
        is_unfinished = not is_typed and "start" in (time := object_at(part, "time")) and "end" not in time
        if part.get("type") == "text" and not (part.get("synthetic") or is_unfinished):
            speaker = USER if is_typed else SUMMARY if row.get("is_summary") else piece.speaker
            yield piece._replace(speaker=speaker, said=self.own_words(text_at(part, "text")))
        elif run.get("status") in ("completed", "error"):
            yield piece._replace(calls=[Call(piece.id, text_at(part, "tool"), object_at(run, "input"))])
            status, error = object_at(run, "metadata").get("exit"), text_at(run, "error")
            output = Output.of_command(piece.id, text_at(run, "output"), status if isinstance(status, int) else 0)
            yield Piece(f"{piece.id} output", piece.time, outputs=[Output(piece.id, error, True) if error else output])

    def _query(self, query: str, *values: str) -> list[Any]:
        """Return no rows if the database is missing, busy, or in a shape that is not known."""
        try:
            with closing(sqlite3.connect(f"{self.host.database.as_uri()}?mode=ro", uri=True)) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error:
            return []


TRANSCRIPTS = OpencodeTranscripts()
