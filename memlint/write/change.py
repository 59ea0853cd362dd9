"""What the write verbs share. A verb takes a `Draft` first, changes it, and returns what it did as an `Outcome`."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.notes.header_edits import require_valid, with_fields
from memlint.storage.layout import Role
from memlint.write.apply import Applied
from memlint.write.gate import in_words
from memlint.write.scopes import is_common

PAGES = (Role.NOTE, Role.LOG, Role.GUIDE)
MOVABLE = (*PAGES, Role.CONFLICT)
_BRINGS_TEXT = ("added", "updated", "moved", "filed")


class Outcome(NamedTuple):
    action: str  # in the past tense, such as "added"; or "unchanged"
    path: str  # from the root; the whole path for a note in the personal store
    former: str | None = None  # where it came from
    notices: tuple[str, ...] = ()


class WriteResult(NamedTuple):
    outcomes: list[Outcome]
    files: list[str]  # all that changed
    diff: dict[str, str] | None  # by file; only for a preview, which wrote nothing


def result_of(applied: Applied[list[Outcome]], preview: bool) -> WriteResult:
    """Return the outcomes of some verbs, each with the warnings that the gate had for its note."""

    new = (path for path, write in applied.draft.writes().items() if write.old is None)
    ignored = applied.draft.base.ignored(new)

    def with_notices(outcome: Outcome) -> Outcome:
        notices = [*outcome.notices, *(in_words(found) for found in applied.warnings if found.path == outcome.path)]
        if outcome.action in _BRINGS_TEXT and is_common(applied.draft.base, outcome.path):
            notices.append("It is at the top level, so every project sees it.")
        if outcome.path in ignored:
            notices.append("Git ignores it, so it will be neither committed nor synced.")
        if outcome is applied.value[-1]:
            notices += [f"The index was full, so older entries moved to {part}." for part in applied.sub_indexes]
        return outcome._replace(notices=tuple(dict.fromkeys(notices)))

    return WriteResult(list(map(with_notices, applied.value)), applied.files, applied.diff() if preview else None)


class Located(NamedTuple):
    """A file, and the draft of the repository that it is in."""

    draft: Draft
    path: str

    @property
    def label(self) -> str:
        return self.draft.label(self.path)


def locate(draft: Draft, wanted: str, roles: Collection[str] = PAGES) -> Located:
    """Return the note that a person means by a path or a name, in the nearest layer that has it."""
    memory, path = draft.view.find(wanted, partial(Memory.find_note, roles=roles))
    return Located(draft.of(memory), path)


def require_readable(draft: Draft, path: str) -> None:
    """Raise Refused if a note's frontmatter can't be read, since links in it would not be followed."""
    if not (document := draft.document(path)).header.readable:
        require_valid(document)


def stamp(draft: Draft, path: str, fields: Mapping[str, Any]) -> None:
    """Set fields or, with None, remove them."""
    draft.write(path, with_fields(draft.document(path), fields))


def require_text(**texts: str | None) -> None:
    """Raise Refused for a text that is empty, or is only a placeholder."""
    for name, text in texts.items():
        if text is not None and not text.strip():
            raise Refused(f"the {name} is empty. Give it some words.")
        if text is not None and re.fullmatch(r"""[\s"']*(?:\.{2,}|…|<[\w .-]*>|TEXT|DESCRIPTION|BODY)[\s"']*""", text):
            raise Refused(f"the {name} is {text.strip()}, which is only a placeholder. Put your own words there.")
