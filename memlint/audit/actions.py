"""What a change did to a note."""

from typing import NamedTuple

from memlint.audit.digests import Digest
from memlint.git.log import Change
from memlint.notes.words import fold
from memlint.storage.layout import ARCHIVE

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


def kind_of_change(change: Change, role_before: str | None, role_after: str | None) -> str:
    """Return ADDED, EDITED, RENAMED, ARCHIVED, RESTORED or DELETED. `review` and `sync` have their own words for some."""
    if not (change.old and change.new):
        return ADDED if change.new else DELETED
    if not change.source:
        return EDITED
    return (
        RENAMED
        if (role_before == ARCHIVE) == (role_after == ARCHIVE)
        else ARCHIVED
        if role_after == ARCHIVE
        else RESTORED
    )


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


def _plain_name(written: str) -> str:
    """A path, a wikilink or a name, in one spelling."""
    return fold(written.strip("[]").rpartition("/")[2].removesuffix(".md"))
