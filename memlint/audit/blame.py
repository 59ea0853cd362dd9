"""`blame`: who wrote each statement of a note."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.audit.actions import Action
from memlint.audit.events import Event
from memlint.audit.lineage import lineage
from memlint.errors import MemlintError
from memlint.git.log import Merge, merges_touching
from memlint.memory.memory import Memory
from memlint.notes.limits import Unreadable
from memlint.notes.sentences import Sentence, sentences

# Emphasis, quoting, list markers and the path behind a link's label can change without anything new being said.
_FORM = re.compile(r"^(?:[-+>#]+ |\d+[.)] )+|[*`\"']|(?<=\]\()[^():]*(?=\))")
_MAX_MERGES = 10  # how far a statement is followed from one merged note into another

COMMITTED, UNCOMMITTED, UNKNOWN = "committed", "uncommitted", "unknown"


class Origin(NamedTuple):
    state: str
    commit: str | None = None
    date: "date | None" = None
    author: str | None = None
    session: str | None = None
    path: str | None = None  # where it was written


class Blamed(NamedTuple):
    line: int
    text: str
    origin: Origin


class Blame(NamedTuple):
    path: str
    statements: list[Blamed]
    history_gap: str | None  # why some authors are unknown
    shared_by: str | None  # the shared layer that it is in


def blame_note(memory: Memory, path: str) -> Blame:
    if path not in memory.snapshot.files:
        raise MemlintError(f"{path} was deleted. `memlint log {path}` says when, and `memlint show` what it held.")
    try:
        current = sentences(memory.document(path))
    except Unreadable as error:
        raise MemlintError(f"{path} can't be read: {error}.") from None
    reader = _Reader(memory)
    wanted = set(map(_gist, current))
    committed = next((change.old for change in memory.pending if change.path == path), memory.snapshot.files[path])
    story = lineage(memory, path)
    at_head = reader.gists(committed)
    fresh = set() if at_head is None else wanted - at_head
    origins = dict.fromkeys(fresh, Origin(UNCOMMITTED)) | reader.origins(story, wanted - fresh, _MAX_MERGES)
    if wanted - origins.keys():
        paths = list({path, *(event.path for event in story)})
        origins = reader.origins_in_merges(merges_touching(memory.layer.require_git("blame"), paths), paths) | origins
    blamed = [Blamed(said.line, said.text, origins.get(_gist(said), Origin(UNKNOWN))) for said in current]
    return Blame(path, blamed, memory.layer.history.gap, memory.layer.shared_as or None)


class _Reader:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._gists: dict[str, set[str] | None] = {"": set()}

    def origins(self, story: list[Event], wanted: set[str], depth: int) -> dict[str, Origin]:
        """Return where each statement came from: the latest change that brought it in."""
        found: dict[str, Origin] = {}
        restored: dict[str, Origin] = {}  # to restore a text is not to write it, unless nobody earlier did
        for event, old, new in self._versions(story):
            if len(found) == len(wanted):
                break
            before, after = self.gists(old), self.gists(new)
            if before is None or after is None:
                break
            brought = (after - before) & (wanted - found.keys())
            origin = Origin(COMMITTED, event.commit, event.date, event.author, event.session, event.path)
            (restored if event.action == Action.RESTORED else found).update(dict.fromkeys(brought, origin))
            for loser in event.merged_from if depth and brought else ():
                found |= self.origins(lineage(self._memory, loser), brought, depth - 1)
        return restored | found

    def origins_in_merges(self, merges: list[Merge], paths: list[str]) -> dict[str, Origin]:
        """Return what was written while a conflict was being resolved."""
        found: dict[str, Origin] = {}
        for commit, day, author in merges:
            for path in paths:
                merged, *sides = (self._gists_at(f"{commit}{parent}", path) for parent in ("", "^1", "^2"))
                found = (
                    dict.fromkeys(merged.difference(*sides), Origin(COMMITTED, commit, day, author, None, path)) | found
                )
        return found

    def gists(self, blob: str) -> set[str] | None:
        """Return what a version says, or None if the clone lacks it or it can't be read."""
        if blob not in self._gists:
            document = self._memory.past.document(blob)
            try:
                self._gists[blob] = set(map(_gist, sentences(document))) if document else None
            except Unreadable:
                self._gists[blob] = None
        return self._gists[blob]

    def _gists_at(self, revision: str, path: str) -> set[str]:
        return self.gists(self._memory.layer.require_git("blame").object_id(f"{revision}:{path}") or "") or set()

    def _versions(self, story: list[Event]) -> Iterator[tuple[Event, str, str]]:
        """Yield each event with the content ids before and after it."""
        changes = self._memory.layer.history.changes_in(event.commit for event in story)
        for event in story:
            at = {change.path: change for change in changes[event.commit]}
            yield (
                event,
                "" if event.action == Action.ADDED else at[event.old_path or event.path].old,
                at[event.path].new,
            )


def _gist(statement: Sentence) -> str:
    return _FORM.sub("", statement.exact).strip() or statement.exact
