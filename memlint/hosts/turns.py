"""One thing that was said or done, as the archive keeps it."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time
from typing import NamedTuple

from memlint.notes.secrets import mask

# Roles
USER = "user"
ASSISTANT = "assistant"
SUMMARY = "summary"  # written by the host at a compaction
CALL = "call"
OUTPUT = "output"
ACTIVITY = "activity"  # a line of the activity log
PROSE = (USER, ASSISTANT, SUMMARY)

_WRAPPERS = "memlint-context|system-reminder|local-command-stdout|local-command-stderr|local-command-caveat"
# A wrapper that was cut short runs to the end, unless its tag is only mentioned in a sentence.
_INJECTED = rf"(?s)<({_WRAPPERS})(?: [^<>\n]*)?>(?:.*?</\1>|\n.*)"
_COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]"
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


class Period(NamedTuple):
    """Local days, with both ends included."""

    since: date | None = None
    until: date | None = None

    @property
    def bounds(self) -> tuple[str, str]:
        """The first and last timestamps."""
        first, last = date(1971, 1, 1), date(3000, 1, 1)  # within what every platform can convert
        since, until = (min(max(day, first), last) for day in (self.since or first, self.until or last))
        return timestamp(datetime.combine(since, time.min)), timestamp(datetime.combine(until, time.max))

    def holds(self, day: date | None) -> bool:
        if day is None:
            return not any(self)
        return (self.since or day) <= day <= (self.until or day)


def timestamp(moment: datetime) -> str:
    """UTC, in a form that sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def redacted(text: str, limit: int) -> str:
    """At most `limit` characters that are fit to keep: no secrets, and no text that a program injected."""
    if "<" in text:
        text = re.sub(_INJECTED, "", text)
    text = text[: limit + _SECRET_MARGIN]
    if "\x1b" in text:
        text = re.sub(_COLOUR, "", text)
    text = mask(text.replace("\0", " ").encode(errors="replace").decode()).strip()
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
