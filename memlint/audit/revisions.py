"""How each file differs between two states of memory, statement by statement."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memlint.audit.actions import ADDED, ARCHIVED, RENAMED, RESTORED
from memlint.audit.privacy import WITHHELD, Discretion
from memlint.git.diff import changed_lines
from memlint.git.log import Change
from memlint.memory.memory import Memory
from memlint.notes.edits import line_span
from memlint.notes.limits import Unreadable
from memlint.notes.links import SUPERSEDES
from memlint.notes.secrets import mask
from memlint.notes.sentences import Statement, lines, statements
from memlint.notes.suppressions import suppressions
from memlint.storage.layout import ARCHIVE, LIVE, SOURCE, is_markdown

CHANGED, SUPERSEDED, REMOVED = "changed", "superseded", "removed"
_RAW = "it is raw material, which the agent only searches"
_PRIVATE = "it is a private note"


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


class SuppressionChange(NamedTuple):
    """A `memlint: ignore` comment that came or went."""

    action: str
    path: str
    line: int
    rule: str
    text: str  # the last line that it covers


class Comparison:
    def __init__(self, before: Memory, after: Memory, changes: list[Change], discreet: bool) -> None:
        self.before = before
        self.after = after
        self.changes = changes
        self.hidden_before = Discretion(before, discreet)
        self.hidden_after = Discretion(after, discreet)
        self._successors = dict(self._newly_superseded())

    def role(self, change: Change) -> str | None:
        place = self.after.places.get(change.path) or self.before.places.get(change.old_path)
        return place.role if place else None

    def revision(self, change: Change) -> Revision:
        note = self.after.notes.get(change.path) or self.before.notes.get(change.old_path)
        description = mask(note.description or note.title) if note else ""
        try:
            differences, problem = ([], _RAW) if self.role(change) == SOURCE else (self._differences(change), None)
        except Unreadable as error:
            differences, problem = [], str(error)
        if change.path in (self.hidden_after if change.new else self.hidden_before).notes:
            description, differences, problem = "", [], _PRIVATE
        successor = self._successors.get(change.path)
        action = self._action(change)
        return Revision(action, change.path, change.source or None, description, successor, differences, problem)

    def untouched_but_superseded(self) -> list[Change]:
        files = self.after.snapshot.files
        untouched = self._successors.keys() - {change.path for change in self.changes}
        return [Change(path, files[path], files[path]) for path in untouched if path in files]

    def silences(self, change: Change) -> Iterator[SuppressionChange]:
        old, new = _silences(self.before, change.old_path, REMOVED), _silences(self.after, change.path, ADDED)
        for own, others, hidden in ((new, old, self.hidden_after), (old, new, self.hidden_before)):
            matched = Counter((other.rule, other.text) for other in others)
            for silence in own:
                matched[silence.rule, silence.text] -= 1
                if matched[silence.rule, silence.text] < 0:
                    yield silence._replace(text=WITHHELD) if hidden.hides(silence.path, silence.line) else silence

    def _action(self, change: Change) -> str:
        if not (change.old and change.new):
            return ADDED if change.new else REMOVED
        old, new = self.before.notes.get(change.old_path), self.after.notes.get(change.path)
        if change.path in self._successors or (old and new and old.status != new.status == SUPERSEDED):
            return SUPERSEDED
        was, now = self.before.places.get(change.old_path), self.after.places.get(change.path)
        if not change.source:
            return CHANGED
        if not (was and now):  # it moved into memory, or out of it
            return ADDED if now else REMOVED if was else RENAMED
        return RENAMED if (was.role == ARCHIVE) == (now.role == ARCHIVE) else RESTORED if now.role in LIVE else ARCHIVED

    def _differences(self, change: Change) -> list[Difference]:
        # What moves in from outside memory, or is private no more, is all new to the reader.
        was_private = change.old_path in self.hidden_before.notes
        is_arrival = was_private or (bool(change.source) and self._action(change) == ADDED)
        sides = {
            "-": _statements(self.before, change.old_path) if change.old and not is_arrival else [],
            "+": _statements(self.after, change.path) if change.new else [],
        }
        changed = changed_lines([said.exact for said in sides["-"]], [said.exact for said in sides["+"]])
        differences = _with_moves([(sign, sides[sign][index]) for sign, index in changed])
        return [said._replace(text=WITHHELD) if self._hides(change, said) else said for said in differences]

    def _hides(self, change: Change, said: Difference) -> bool:
        if said.sign == "-":
            return self.hidden_before.hides(change.old_path, said.line)
        return self.hidden_after.hides(change.path, said.line)

    def _newly_superseded(self) -> Iterator[tuple[str, str]]:
        for change in self.changes:
            old, new = self.before.notes.get(change.old_path), self.after.notes.get(change.path)
            if new and (named := set(new.listed(SUPERSEDES)).difference(old.listed(SUPERSEDES) if old else ())):
                for edge in self.after.graph.edges(change.path):
                    if edge.link.kind == SUPERSEDES and edge.target and any(edge.link.target in name for name in named):
                        yield edge.target, change.path


def _with_moves(changed: list[tuple[str, Statement]]) -> Iterator[Difference]:
    """A statement that moved is shown once, where it is now: under another heading it may mean something else."""
    gone, come = (Counter(said.exact for sign, said in changed if sign == side) for side in "-+")
    moves = {"-": gone & come, "+": gone & come}
    for sign, said in changed:
        if not moves[sign][said.exact]:
            yield Difference(sign, said.line, said.text)
            continue
        moves[sign][said.exact] -= 1
        if sign == "+":
            yield Difference("~", said.line, said.text)


def _statements(memory: Memory, path: str) -> list[Statement]:
    return (statements if is_markdown(path) else lines)(memory.document(path))


def _silences(memory: Memory, path: str, action: str) -> list[SuppressionChange]:
    if path not in memory.notes:
        return []
    document = memory.document(path)
    found = list(suppressions(document))
    masked = mask(document.text) if found else ""
    return [
        SuppressionChange(
            action,
            path,
            document.position(comment.start)[0],
            comment.rule,
            masked[slice(*line_span(masked, comment.covers_end - 1))].strip(),
        )
        for comment in found
    ]
