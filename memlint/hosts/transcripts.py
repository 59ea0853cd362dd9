"""A host's transcripts, as lines of JSON. Each format is its host's own, so nothing in it is assumed."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import IO, NamedTuple

from memlint.hosts.events import Json, without_injected
from memlint.hosts.payloads import objects_in, text_at
from memlint.hosts.pieces import Piece, TurnMaker
from memlint.hosts.traits import Traits
from memlint.hosts.turns import PROSE, Turn

MAX_LINE_BYTES = 32 * 2**20


class Launch(NamedTuple):
    """When and where a session began."""

    time: str
    folder: str


class Owner(NamedTuple):
    """Who wrote a transcript."""

    main: Path  # the transcript of the main conversation
    session: str
    agent: str = ""  # a subagent's id


class Line(NamedTuple):
    size: int  # in bytes
    turns: list[Turn]
    is_damaged: bool
    prose_id: str  # the start of the id in it, if it holds prose


class Transcripts(ABC):
    host: Traits
    marks: tuple[bytes, ...] = (b"",)  # a line with none of these holds no turn, and isn't parsed
    row_start = "{"

    @abstractmethod
    def find(self, roots: Collection[Path] | None = None) -> list[Path]:
        """Return the transcripts that could be of a session in one of these folders or below one; or all."""

    @abstractmethod
    def owner(self, file: Path) -> Owner: ...

    @abstractmethod
    def pieces(self, row: Json, state: Json) -> Iterable[Piece]:
        """Return what one row says. `state` is kept from each row of a reading to the next."""

    @abstractmethod
    def launch(self, file: Path) -> Launch | None:
        """Return how a transcript begins. None if it doesn't say yet, is gone, or is another user's."""

    def with_subagents(self, transcript: Path) -> list[Path]:
        return [transcript]

    def count_unreadable(self, roots: Collection[Path]) -> int:
        """Return how many of the transcripts that `find` means can't be opened."""
        return sum(not (os.path.isfile(file) and os.access(file, os.R_OK)) for file in self.find(roots))

    def extent(self, file: Path) -> tuple[int, int]:
        """Return a transcript's size, and a number that changes whenever it does. Raises OSError."""
        status = file.stat()
        return status.st_size, status.st_mtime_ns

    def open(self, file: Path) -> IO[bytes]:
        return file.open("rb", buffering=2**18)

    def read(self, stream: IO[bytes], session: str, agent: str) -> Iterator[Line]:
        """Yield each line from the stream's position on."""
        maker, state = TurnMaker(self.host, session, agent), Json()
        for line in _lines(stream):
            row = self._parse(line) if any(mark in line for mark in self.marks) else {}
            pieces = self.pieces(row, state) if row else ()
            turns = {piece.id: turn for piece in pieces if (turn := maker.turn(piece, self.uuid(session, piece.id)))}
            prose_id = next((key for key, turn in turns.items() if turn.role in PROSE), "").partition(" ")[0]
            # A last line without its end is still being written.
            yield Line(len(line), list(turns.values()), row is None and line.endswith(b"\n"), prose_id)

    def uuid(self, session: str, piece_id: str) -> str:
        """Return a turn's id in the archive. Hosts' own often start with the time, so that no short form tells."""
        return sha256(f"{session} {piece_id}".encode(errors="replace")).hexdigest()[:32]

    def own_words(self, text: str) -> str:
        """Return a message without what the host or an IDE put in it."""
        return without_injected(text, self.host.own_tags)

    def rows(self, file: Path) -> Iterator[Json]:
        """Yield a transcript's rows, or none if it can't be opened."""
        try:
            with file.open("rb") as stream:
                yield from filter(None, map(self._parse, _lines(stream)))
        except (FileNotFoundError, IsADirectoryError, PermissionError):
            return

    def _parse(self, line: bytes) -> Json | None:
        """Return a line's object, or None if it is damaged. A row that was appended to a torn one is still read."""
        text = line.decode(errors="replace").removeprefix("\ufeff")
        for start in (0, text.rfind(self.row_start)):
            try:
                row = json.loads(text[start:])
            except (ValueError, RecursionError):
                continue
            return row if isinstance(row, dict) else None
        return None


def blocks_of(content: object) -> list[Json]:
    """Return the parts of a message, which may be plain text."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects_in(content)


def text_of(content: object) -> str:
    """Return the text of a message's parts, thoughts aside."""
    return "\n".join(
        text for block in blocks_of(content) if not block.get("thought") and (text := text_at(block, "text"))
    )


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the stream's lines. One past the limit comes in pieces, which read as damaged."""
    return iter(lambda: stream.readline(MAX_LINE_BYTES), b"")
