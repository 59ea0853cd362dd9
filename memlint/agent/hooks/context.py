"""Text for the model: wrapped so that the archive knows it, and under the host's cap."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from memlint.hosts import HOSTS
from memlint.hosts.base import Host
from memlint.hosts.events import CONTEXT_TAG, ONE_PAGE, HostEvent, Reply
from memlint.notes.text import sanitize
from memlint.render.output import Output

_WRAPPER = 100
ROOM = ONE_PAGE - _WRAPPER
DATED = "Recalled by memlint. It is dated context."
_HEADING = 300
_TAG = rf"(?i)<(?=\s*/?\s*(?:{'|'.join([CONTEXT_TAG, *(tag for host in HOSTS.values() for tag in host.own_tags)])}))"


def send_reply(host: Host, sent: HostEvent, reply: Reply) -> None:
    context = wrapped(reply.context, room_for(host.hooks.room(sent)), not host.hooks.tags_context)
    refusal = wrapped(reply.refusal)
    with suppress(OSError):  # the host stopped listening
        Output().send(host.hooks.format_reply(sent, Reply(context, refusal, sanitize(reply.notice))) + "\n")


def room_for(limit: int) -> int:
    """Return how much text fits under a host's limit."""
    return limit - _WRAPPER


def wrapped(text: str, room: int = ROOM, in_tags: bool = True) -> str:
    text = text.strip() and clipped(defused(text), room)
    return f"<{CONTEXT_TAG}>\n{text}\n</{CONTEXT_TAG}>" if text and in_tags else text


def defused(text: str) -> str:
    """Return the text sanitized, and with no tag that would end the wrapper. Do this before measuring or cutting it."""
    return sanitize(re.sub(_TAG, "&lt;", text) if "<" in text else text)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, room: int, ending: str = " […]") -> str:
    """Cut at the end of a line where that keeps most of it. Mask first: half a secret is not recognised."""
    if utf16_length(text) <= room:
        return text
    kept = text.encode("utf-16-le", "replace")[: 2 * max(0, room - utf16_length(ending))].decode("utf-16-le", "ignore")
    line_end = kept.rfind("\n")
    return (kept[:line_end] if 2 * line_end > len(kept) else kept) + ending


def listing(title: str, entries: Iterable[str], most: int, width: int = 300) -> str:
    """Return a title and a few one-line entries, or nothing if there are none."""
    lines = [f"- {clipped(' '.join(defused(entry).split()), width)}" for entry in entries]
    more = [f"- and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n".join([title, *lines[:most], *more]) if lines else ""


def note_heading(location: str, day: date | None, summary: str, shared_by: str) -> str:
    """Return the line that says where a note is, how old, and what about."""
    age = f"shared by {shared_by}, " * bool(shared_by) + (f"as of {day}" if day else "age unknown")
    return clipped(defused(f"{location} ({age}){f': {summary}' if summary else ''}"), len(location) + _HEADING)


def fit_notes(notes: list[tuple[str, str]], room: int) -> str:
    """Return each heading with its text. Each gets an equal share of the room, and says so if it was cut."""
    ending = "\n[… read the file for the rest]"
    return paragraphs(*(clipped(defused(f"## {head}\n{text}"), room // len(notes) - 2, ending) for head, text in notes))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
