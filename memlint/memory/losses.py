"""Changes that take much out of memory: a rule that is cut to a stub, or many notes that vanish at once."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from memlint.git.log import Change
from memlint.memory.lifecycle import authority
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.records import is_session_log
from memlint.notes.text import join_first, plural
from memlint.notes.words import words
from memlint.storage.conflicts import is_conflict_copy
from memlint.storage.facts import read_note
from memlint.storage.layout import Role, is_instructions
from memlint.storage.roles import ARCHIVE_FOLDER

_FEWEST_LOST = 12  # words
_MOST_KEPT = 0.4  # of its words, in a rule that was gutted
_MANY, _SOME = 10, 3  # notes: many in any store, and some if they are half of it


class Gutted(NamedTuple):
    path: str
    words_before: int
    words_after: int  # 0 if it was deleted


class Losses(NamedTuple):
    gutted: list[Gutted]
    vanished: list[str]  # empty unless they are many


def find_losses(memory: Memory, changes: Sequence[Change]) -> Losses:
    """Return what some changes took away. Text that only moved to another of the changed files is not lost."""
    changes, read = memory.only_memory(changes), cache(memory.blob)

    @cache
    def words_in(blob: str) -> list[str]:
        return words(Document("", read(blob) or b"").body) if blob and read_note(read(blob) or b"") else []

    def is_rule(change: Change) -> bool:
        note = read_note(read(change.old) or b"")
        if note is None or (note.is_private and memory.config.audience == "team"):  # it belongs elsewhere
            return False
        return is_instructions(change.path) or authority(note) > 0

    def size(blob: str) -> int:
        return len(read(blob) or b"") if blob else 0

    shrunk = [c for c in changes if c.old and not is_conflict_copy(c.path) and size(c.new) < size(c.old)]
    gone = [c.path for c in shrunk if not size(c.new) and not _is_no_loss(memory, c.path)]
    left = sum(place.role == Role.NOTE for place in memory.places.values()) if len(gone) >= _SOME else 0
    vanished = gone if len(gone) >= _MANY or len(gone) >= max(_SOME, left) else []
    gutted = []
    for change in (change for change in shrunk if change.path not in vanished and is_rule(change)):
        before, after = words_in(change.old), words_in(change.new)
        if len(before) - len(after) >= _FEWEST_LOST and len(after) <= _MOST_KEPT * len(before):
            kept = {pair for other in changes for pair in pairwise(words_in(other.new))}
            if len(kept.intersection(pairwise(before))) <= _MOST_KEPT * len(set(pairwise(before))):
                gutted.append(Gutted(change.path, len(before), len(after)))
    return Losses(gutted, sorted(vanished))


def describe_losses(losses: Losses) -> dict[str, str]:
    """Return a sentence for each loss, by the first file that it concerns."""
    told = {
        path: f"{path} said how to work in {before:,} words, and now {f'has {after:,}' if after else 'is gone'}."
        for path, before, after in losses.gutted
    }
    if vanished := losses.vanished:
        told[vanished[0]] = f"{plural(len(vanished), 'note')} vanished at once: {join_first(vanished)}."
    return told


def _is_no_loss(memory: Memory, path: str) -> bool:
    """Return whether a file is meant to go some day: a supplement, a session log or an archived one."""
    if any(path.startswith(store.supplement_prefix) for store in memory.stores):
        return True
    return is_session_log(path, "") or re.search(ARCHIVE_FOLDER, f"/{path}") is not None
