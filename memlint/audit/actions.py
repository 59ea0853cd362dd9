"""What one commit did to each note."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from memlint.audit.digests import Digest
from memlint.git.log import Change
from memlint.memory.graph import stem_of
from memlint.notes.fields import HOST_STAMPS
from memlint.notes.words import fold

ADDED, EDITED, VERIFIED, RENAMED = "added", "edited", "verified", "renamed"
MERGED, ARCHIVED, RESTORED, DELETED = "merged", "archived", "restored", "deleted"
ACTIONS = (ADDED, EDITED, VERIFIED, RENAMED, MERGED, ARCHIVED, RESTORED, DELETED)


class Step(NamedTuple):
    """A change to a file, with both of its versions."""

    change: Change
    before: Digest
    after: Digest

    @property
    def fields(self) -> tuple[str, ...]:
        return self.after.differences(self.before)


def steps_of(changes: list[Change], digests: Mapping[str, Digest]) -> list[Step]:
    """A short note that moves and changes is too unlike itself for git, but keeps its file name or its `name`."""
    unknown = Digest()
    steps = [Step(change, digests.get(change.old, unknown), digests.get(change.new, unknown)) for change in changes]
    deleted = {key: step for step in steps if not step.change.new for key in _identities(step.change, step.before)}
    moved: dict[str, Step] = {}  # by the path that it left
    for step in (step for step in steps if deleted and not step.change.old):
        twins = (deleted.get(key) for key in _identities(step.change, step.after))
        if twin := next((twin for twin in twins if twin and twin.change.path not in moved), None):
            change = step.change._replace(old=twin.change.old, source=twin.change.path)
            moved[twin.change.path] = Step(change, twin.before, step.after)
    paired = moved.keys() | {step.change.path for step in moved.values()}
    return [*moved.values(), *(step for step in steps if step.change.path not in paired)]


def action_of(step: Step, was_archived: bool, is_archived: bool) -> str:
    if not step.change.new:
        return DELETED
    if not step.change.old:
        return ADDED
    if step.change.source:
        return RENAMED if was_archived == is_archived else ARCHIVED if is_archived else RESTORED
    return VERIFIED if set(step.fields).difference(HOST_STAMPS) == {"verified"} else EDITED


def merges_in(steps: list[Step]) -> dict[str, str]:
    """Each note that was put away as superseded, and the one that came to name it in `supersedes`."""
    winners = {
        _plain_name(written): step.change.path
        for step in steps
        for written in step.after.supersedes
        if written not in step.before.supersedes
    }
    return {
        step.change.path: winners[name]
        for step in steps
        if winners and step.change.source and step.after.status == "superseded"
        for name in map(_plain_name, (step.change.path, step.change.source, step.after.name))
        if winners.get(name, step.change.path) != step.change.path
    }


def _identities(change: Change, digest: Digest) -> list[tuple[str, str]]:
    return [("name", digest.name), ("file", stem_of(change.path))] if digest.name else [("file", stem_of(change.path))]


def _plain_name(written: str) -> str:
    """A path, a wikilink or a name, in one spelling."""
    return fold(written.strip("[]").rpartition("/")[2].removesuffix(".md"))
