"""One file's text, with how far it can be trusted."""

from datetime import date
from functools import partial
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.memory.freshness import expiry, freshness, state_of
from memlint.memory.memory import Memory
from memlint.memory.truth.judged_claims import correction_lines
from memlint.memory.view import View
from memlint.notes.limits import Unreadable
from memlint.storage.layout import EVERY_ROLE


class NoteText(NamedTuple):
    path: str
    text: str
    role: str
    state: str  # fresh, stale, expired or unknown
    confirmed: date | None  # when it was last edited or verified
    expires: date | None
    corrections: tuple[str, ...]  # of the claims in it that the code contradicts
    shared_by: str | None  # the shared layer that it is in


def read_note_text(view: View, wanted: str) -> NoteText:
    """Return a file by its path or name. A name means a live note first, and then an archived one or a source."""
    try:
        memory, path = view.find(wanted)
    except MemlintError:
        memory, path = view.find(wanted, partial(Memory.find_note, roles=EVERY_ROLE))
    label = view.label(memory, path)
    try:
        text = memory.document(path).parsed().masked
    except Unreadable as error:
        raise MemlintError(f"{label} can't be read, since {error}.") from None
    role = memory.places[path].role
    return NoteText(
        label,
        text,
        role,
        state_of(memory, path),
        freshness(memory, path).since,
        expiry(memory, path),
        correction_lines(memory, path),
        memory.layer.shared_as or None,
    )
