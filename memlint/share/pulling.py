"""Keeping `git pull` from aborting over memory that waits in a proposal.

Git won't merge over a file that is changed or untracked. So hooks have it taken off the disk just before git would
refuse, and merged back once the branch has moved, or git has given up.
"""

from typing import NamedTuple

from memlint.files import read_json, write_json
from memlint.git.log import common_ancestor
from memlint.git.timed import TimedGit
from memlint.git.trees import Entry, Patch, Tree, difference, part, patched
from memlint.memory.draft import Draft
from memlint.memory.view import View
from memlint.share.clone import Clone
from memlint.share.merging import Conflict, merge_trees
from memlint.share.proposal import every_proposal
from memlint.share.proposal_endings import accepted_versions, surely_taken
from memlint.share.pull_hooks import ASIDE
from memlint.storage.layout import is_markdown
from memlint.storage.transaction import writing
from memlint.write.apply import apply
from memlint.write.gate import Gate


class _Aside(NamedTuple):
    """The files that were taken off the disk, in three versions."""

    head: Tree
    base: Tree  # what the incoming commit builds on: as proposed, if it has merged that
    ours: Tree


def step_aside(view: View, revision: str | None) -> list[Conflict]:
    """Answer a hook: put back what was taken before, and make way for a revision if one is coming."""
    clone = Clone(view, TimedGit(view.layer.require_git("make-way"), True, None), None, None)
    conflicts = put_back(clone)
    if target := revision and clone.repository.commit_id(revision):
        _make_way(clone, target)
    return conflicts


def _make_way(clone: Clone, target: str) -> None:
    """Take off the disk the changes to memory that stand in the way of merging a commit."""
    repository, objects = clone.repository, clone.objects
    fork, head = common_ancestor(repository, clone.head, target), objects.tree(clone.head)
    incoming = difference(objects.tree(fork), objects.tree(target)).keys() - clone.staged()
    with writing(clone.layer.state_folder):
        uncommitted = clone.uncommitted()
        ours = patched(head, uncommitted)
        accepted = accepted_versions(clone, fork, target, ours)
        moved_away = accepted.keys() - ours.keys() - head.keys()  # the merge would bring them back
        if not (local := [path for path in {*uncommitted, *moved_away} & incoming if is_markdown(path)]):
            return
        taken = {p: e for branch in every_proposal(clone) for p, e in surely_taken(clone, branch, target).items()}
        base = patched(head, {**taken, **accepted})
        write_json(clone.state / ASIDE, _Aside(*(part(tree, local) for tree in (head, base, ours)))._asdict())
        _write(clone, {path: head.get(path) for path in local})


def put_back(clone: Clone) -> list[Conflict]:
    """Merge what was taken off the disk into the files as they are now."""
    with writing(clone.layer.state_folder):
        if not (saved := read_json(clone.state / ASIDE)):
            return []
        head, base, ours = _Aside(**{name: {p: Entry(*e) for p, e in tree.items()} for name, tree in saved.items()})
        paths = {*head, *base, *ours}
        disk = clone.objects.from_disk(paths, head)
        unmerged = {path: disk.get(path) for path in paths if disk.get(path) == head.get(path)}
        merged = merge_trees(clone.objects, clone.paths(paths), patched(base, unmerged), ours, disk)
        _write(clone, difference(disk, merged.tree))
        (clone.state / ASIDE).unlink()
    return merged.conflicts


def _write(clone: Clone, patch: Patch) -> None:
    folder = clone.objects.temporary()
    clone.objects.check_out(patched({}, patch), folder)  # with the user's line ends

    def change(draft: Draft) -> None:
        for path, entry in patch.items():
            draft.write(path, (folder / path).read_bytes() if entry else None)

    apply(clone.view, "sync", change, Gate.NONE)
