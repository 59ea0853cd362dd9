"""How each file differs between two states of memory, statement by statement."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memlint.audit.actions import Action, kind_of_change
from memlint.git.diff import changed_lines
from memlint.git.log import Change
from memlint.memory.lifecycle import successors
from memlint.memory.memory import Memory
from memlint.memory.privacy import private_files
from memlint.notes.limits import Unreadable
from memlint.notes.sentences import Sentence, line_by_line, sentences
from memlint.storage.layout import Role, is_markdown

CHANGED, SUPERSEDED, REMOVED = "changed", "superseded", "removed"

_WORDS = {Action.EDITED: CHANGED, Action.DELETED: REMOVED}
_RAW = "it is raw material, which the agent only searches"


class Difference(NamedTuple):
    sign: str  # "+", "-", or "~" for one that only moved
    line: int  # in the new file, or for "-" in the old one
    text: str


class Revision(NamedTuple):
    action: str
    path: str
    old_path: str | None
    description: str
    superseded_by: str | None
    statements: list[Difference]
    problem: str | None  # why its statements are not compared
    role: str | None = None


class Comparison:
    def __init__(self, before: Memory, after: Memory, changes: list[Change]) -> None:
        self.before = before
        self.after = after
        self.changes = changes
        moved = {change.source: change.path for change in changes if change.source}
        earlier = {(moved.get(old, old), moved.get(new, new)) for old, new in successors(before).items()}
        self._successors = dict(successors(after).items() - earlier)

    def role(self, change: Change) -> str | None:
        place = self.after.places.get(change.path) or self.before.places.get(change.old_path)
        return place.role if place else None

    def revision(self, change: Change) -> Revision:
        note = self.after.notes.get(change.path) or self.before.notes.get(change.old_path)
        description = note.summary if note else ""
        try:
            differences, problem = ([], _RAW) if self.role(change) == Role.SOURCE else (self._differences(change), None)
        except Unreadable as error:
            differences, problem = [], str(error)

        successor = self._successors.get(change.path)
        action = self._action(change)
        former, role = change.source or None, self.role(change)
        return Revision(action, change.path, former, description, successor, differences, problem, role)

    def untouched_but_superseded(self) -> list[Change]:
        files = self.after.snapshot.files
        untouched = self._successors.keys() - {change.path for change in self.changes}
        return [Change(path, files[path], files[path]) for path in untouched if path in files]

    def _action(self, change: Change) -> str:
        old, new = self.before.notes.get(change.old_path), self.after.notes.get(change.path)
        is_superseded = change.path in self._successors or (old and new and old.status != new.status == SUPERSEDED)
        if change.old and change.new and is_superseded:
            return SUPERSEDED
        was, now = self.before.places.get(change.old_path), self.after.places.get(change.path)
        if change.source and bool(was) != bool(now):  # it moved into memory, or out of it
            return Action.ADDED if now else REMOVED
        kind = kind_of_change(change, was.role if was else None, now.role if now else None)
        return _WORDS.get(kind, kind)

    def _differences(self, change: Change) -> list[Difference]:
        # What moves in from outside memory, or is private no more, is all new to the reader.
        is_published = change.old_path in private_files(self.before) and change.path not in private_files(self.after)
        is_arrival = self._action(change) == Action.ADDED or (is_published and bool(change.new))
        sides = {
            "-": _statements(self.before, change.old_path) if change.old and not is_arrival else [],
            "+": _statements(self.after, change.path) if change.new else [],
        }
        changed = changed_lines([said.exact for said in sides["-"]], [said.exact for said in sides["+"]])
        return list(_with_moves([(sign, sides[sign][index]) for sign, index in changed]))


def _with_moves(changed: list[tuple[str, Sentence]]) -> Iterator[Difference]:
    """Yield the differences. A sentence that moved is shown once, where it is now: there it may mean something else."""
    gone, come = (Counter(said.exact for sign, said in changed if sign == side) for side in "-+")
    moves = {"-": gone & come, "+": gone & come}
    for sign, said in changed:
        if not moves[sign][said.exact]:
            yield Difference(sign, said.line, said.text)
            continue
        moves[sign][said.exact] -= 1
        if sign == "+":
            yield Difference("~", said.line, said.text)


def _statements(memory: Memory, path: str) -> list[Sentence]:
    return (sentences if is_markdown(path) else line_by_line)(memory.document(path))
