"""A host's transcripts, read as turns: each one thing that was said or done."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from memlint.hosts.events import without_injected
from memlint.notes.secrets import mask
from memlint.notes.triggers import COLOUR

# Roles
USER = "user"
ASSISTANT = "assistant"
SUMMARY = "summary"  # written by the host at a compaction
CALL = "call"
OUTPUT = "output"
ACTIVITY = "activity"  # a line of the activity log
PROSE = (USER, ASSISTANT, SUMMARY)

_SECRET_MARGIN = 600  # read past a cut, so that a secret across it is still recognised
MAX_LINE_BYTES = 32 * 2**20


class Turn(NamedTuple):
    uuid: str
    session: str
    agent: str  # a subagent's id; empty in the main conversation
    time: str  # as `timestamp` writes it
    role: str
    branch: str
    text: str

    @property
    def moment(self) -> datetime:
        """In the user's time zone."""
        return datetime.fromisoformat(self.time).astimezone()


class Launch(NamedTuple):
    """When and where a session began."""

    time: str
    folder: Path


class Line(NamedTuple):
    """One line of a transcript."""

    size: int  # in bytes
    turn: Turn | None
    is_damaged: bool


class Transcripts(Protocol):
    def find(self, roots: Collection[Path]) -> list[Path]:
        """Return the transcripts that could be of a session in one of these folders, or below one."""

    def count_unreadable(self, roots: Collection[Path]) -> int:
        """Return how many of those, and of their folders, can't be opened."""

    def with_subagents(self, transcript: Path) -> list[Path]: ...

    def owner(self, file: Path) -> tuple[Path, str]:
        """Return the main transcript of the session that wrote a file, and the subagent's id if one did."""

    def launch(self, file: Path) -> Launch | None:
        """Return how a transcript begins. None if it doesn't say yet, is gone, or is another user's."""

    def read(self, stream: IO[bytes], session: str, agent: str) -> Iterator[Line]:
        """Yield each line from the stream's position on."""

    def own_words(self, text: str) -> str:
        """Return an archived message without what the host or an IDE put in it."""


def timestamp(moment: datetime) -> str:
    """Return a moment in UTC, in a form that sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def redacted(text: str, limit: int, tags: Iterable[str] = ()) -> str:
    """Return at most `limit` characters that are fit to keep: no secrets, and no text that a program injected."""
    text = without_injected(text, tags)[: limit + _SECRET_MARGIN]
    if "\x1b" in text:
        text = re.sub(COLOUR, "", text)
    text = mask(text.replace("\0", " ").encode(errors="replace").decode()).strip()
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
