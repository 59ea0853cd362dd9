"""A host's transcripts, read as turns: each one thing that was said or done."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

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
