"""What a change did to a note."""

from enum import StrEnum
from typing import NamedTuple

from memlint.audit.digests import Digest
from memlint.git.log import Change
from memlint.notes.words import fold
from memlint.storage.layout import Role


class Action(StrEnum):
    ADDED = "added"
    EDITED = "edited"
    VERIFIED = "verified"
    RENAMED = "renamed"
    MERGED = "merged"
    ARCHIVED = "archived"
    RESTORED = "restored"
    DELETED = "deleted"


class Step(NamedTuple):
    """A change to a file, with both of its versions."""

    change: Change
    before: Digest
    after: Digest

    @property
    def fields(self) -> tuple[str, ...]:
        return self.after.differences(self.before)


def kind_of_change(change: Change, role_before: str | None, role_after: str | None) -> Action:
    """Return what a change did. Telling a verification or a merge from the rest takes more than the paths."""
    if not (change.old and change.new):
        return Action.ADDED if change.new else Action.DELETED
    if not change.source:
        return Action.EDITED
    if (role_before == Role.ARCHIVE) == (role_after == Role.ARCHIVE):
        return Action.RENAMED
    return Action.ARCHIVED if role_after == Role.ARCHIVE else Action.RESTORED


def merges_in(steps: list[Step]) -> dict[str, str]:
    """Return each note that was put away as superseded, and the one that came to name it in `supersedes`."""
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


def _plain_name(written: str) -> str:
    """Return a path, a wikilink or a name in one spelling."""
    return fold(written.strip("[]").rpartition("/")[2].removesuffix(".md"))
