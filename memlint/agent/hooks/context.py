"""Text for the model: masked, wrapped so that the archive knows it, and under the host's cap."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memlint.notes.secrets import mask

if TYPE_CHECKING:
    from memlint.agent.hooks.event import Event, Json

# The host takes 10,000 UTF-16 units from a hook. With one more, the model gets the first 2,000 and a file's path.
ROOM = 9_900
DATED = "Recalled by memlint. It is dated context: verify it before you rely on it."
_TAG = r"(?i)<(?=\s*/?\s*(?:memlint-context|system-reminder))"


def as_context(event: Event, text: str) -> Json | None:
    if not text.strip():
        return None
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": wrapped(text)}}


def wrapped(text: str) -> str:
    return f"<memlint-context>\n{clipped(inert(text), ROOM)}\n</memlint-context>"


def inert(text: str) -> str:
    """Without secrets, hidden characters, or a tag that would end the wrapper."""
    if not text.replace("\n", "").replace("\t", "").isprintable():
        from memlint.render.terminal import safe_lines

        text = safe_lines(text)
    return mask(re.sub(_TAG, "&lt;", text) if "<" in text else text)


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, room: int, ending: str = " […]") -> str:
    """Cut at the end of a line where that keeps most of it. Mask first: half a secret is not recognised."""
    if units(text) <= room:
        return text
    kept = text.encode("utf-16-le", "replace")[: 2 * max(0, room - units(ending))].decode("utf-16-le", "ignore")
    line_end = kept.rfind("\n")
    return (kept[:line_end] if 2 * line_end > len(kept) else kept) + ending


def listing(title: str, entries: Iterable[str], most: int, width: int = 300) -> str:
    """A title and a few one-line entries, or nothing if there are none."""
    lines = [f"- {clipped(' '.join(inert(entry).split()), width)}" for entry in entries]
    more = [f"- and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n".join([title, *lines[:most], *more]) if lines else ""


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
