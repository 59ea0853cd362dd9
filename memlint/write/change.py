"""What the write verbs share: finding a note, reporting, and saving.

A verb is a function that takes a `Draft` first, changes it and returns an `Outcome`. `perform` runs it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from memlint.errors import MemlintError, NotFound, Refused
from memlint.memory.draft import Draft, drafting
from memlint.memory.index_parts import keep_within_caps
from memlint.memory.memory import Memory
from memlint.memory.personal import personal_draft, personal_workspace
from memlint.memory.workspace import Workspace
from memlint.notes.header_edits import require_valid, with_fields
from memlint.notes.secrets import mask
from memlint.storage.layout import CONFLICT, GUIDE, LOG, NOTE
from memlint.write.scopes import is_common, refuse_scope_leak

PAGES = (NOTE, LOG, GUIDE)
MOVABLE = (*PAGES, CONFLICT)
_BRINGS_TEXT = ("added", "updated", "moved", "filed")


class Outcome(NamedTuple):
    action: str  # in the past tense, such as "added"; or "unchanged"
    path: str  # from the root; the whole path for a note in the personal store
    former: str | None = None  # where it came from
    notices: tuple[str, ...] = ()


class Result(NamedTuple):
    outcomes: list[Outcome]
    files: list[str]  # all that changed
    diff: str | None  # for a preview, which wrote nothing


def perform(
    workspace: Workspace, verb: Callable[[Draft], Outcome | Sequence[Outcome]], preview: bool = False
) -> Result:
    """Run a verb as the only writer, and save all of its changes or none."""
    with drafting(workspace, preview) as draft:
        done = verb(draft)
        keep_within_caps(draft)
        outcomes = [done] if isinstance(done, Outcome) else done
        files = [draft.label(write.location) for write in draft.writes()]
        refuse_scope_leak(draft, files)
        if not preview:
            draft.save()
        return Result([_as_told(draft, outcome) for outcome in outcomes], files, draft.diff() if preview else None)


def _as_told(draft: Draft, outcome: Outcome) -> Outcome:
    notices = list(map(mask, outcome.notices))
    if outcome.action in _BRINGS_TEXT and is_common(draft.base, outcome.path):
        notices.append("It is at the top level, so every project sees it.")
    return outcome._replace(notices=tuple(notices))


class Located(NamedTuple):
    """A file, and the draft of the repository that it is in."""

    draft: Draft
    path: str

    def shown_in(self, draft: Draft) -> str:
        return draft.label(self.draft.base.snapshot.root / self.path)


def locate(draft: Draft, wanted: str, roles: Collection[str] = PAGES) -> Located:
    """The note that a person means by a path or a name."""
    return search(draft, lambda memory: memory.find_note(wanted, roles))


def search(draft: Draft, find: Callable[[Memory], str]) -> Located:
    """Look in the project's memory and, failing that, in the user's personal store."""
    try:
        return Located(draft, find(draft.base))
    except NotFound:
        workspace = draft.base.workspace
        if (root := personal_workspace(workspace).root).is_dir() and root != workspace.root:
            with suppress(MemlintError):
                return Located(personal := personal_draft(draft), find(personal.base))
        raise


def require_readable(draft: Draft, path: str) -> None:
    """Links in frontmatter that can't be read would not be followed."""
    if not (document := draft.document(path)).header.readable:
        require_valid(document)


def stamp(draft: Draft, path: str, fields: Mapping[str, Any]) -> None:
    """Set fields or, with None, remove them."""
    draft.write(path, with_fields(draft.document(path), fields))


def require_text(**texts: str | None) -> None:
    for name, text in texts.items():
        if text is not None and not text.strip():
            raise Refused(f"the {name} is empty. Give it some words.")
