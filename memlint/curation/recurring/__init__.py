"""Items for what keeps coming up in past sessions and is in no note: a user's correction, or a failure and its fix."""

from collections.abc import Iterator
from itertools import islice

from memlint.curation.items import Item
from memlint.curation.recurring.corrections import unsaved_corrections
from memlint.curation.recurring.fixes import unsaved_fixes
from memlint.memory.view import View
from memlint.recall.archive.store import open_archive
from memlint.recall.searching.reach import archive_folders

_TURNS = 30_000  # the latest
_MOST = 25  # of each kind


def recurring_items(view: View) -> Iterator[Item]:
    home = view.main.home()
    for folder in archive_folders(view):
        with open_archive(folder) as archive:
            turns = list(archive.turns_after(max(0, archive.last_id - _TURNS), _TURNS).values())
        for find in (unsaved_corrections, unsaved_fixes):
            for summary, evidence, options in islice(find(view, turns), _MOST):
                yield Item("recurring", home.root or ".", summary, evidence, ("add", *options), weight=len(evidence))
