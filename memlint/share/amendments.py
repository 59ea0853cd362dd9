"""Recognising a proposal that reviewers changed and then squashed, so that their changes aren't proposed away."""

from memlint.git.log import common_ancestor
from memlint.git.remote import Remote
from memlint.git.trees import Entry, Patch, Tree
from memlint.share.clone import Clone
from memlint.share.merging import merge_trees
from memlint.share.proposal import ProposalBranch
from memlint.share.run import Run

_OWN_WORDS = 4  # a shorter line, such as `type: project`, could be anyone's


def accept_merged_proposal(run: Run, remote: Remote, base: str | None, upstream: str) -> None:
    """Count all of the last proposal as dealt with if it was merged, whatever became of each note."""
    clone, branch = run.clone, ProposalBranch(run.clone, remote)
    delivery = branch.delivery
    if delivery is None or base == upstream or not clone.repository.commit_id(delivery.commit):
        return
    old, proposed, theirs = map(clone.objects.tree, (base, delivery.commit, upstream))
    if not _has_wording(clone, delivery.local, old, theirs):
        return
    tip = remote.fetch(branch.name)
    if tip and not is_merged(clone, tip, upstream):
        return
    if merge_trees(clone.objects, clone.paths(proposed, theirs), old, proposed, theirs).tree != theirs:
        run.tell("Your proposal was merged with changes, which replace what you proposed.")
        run.keep(delivery.commit)
    branch.settle(upstream)


def is_merged(clone: Clone, tip: str, upstream: str) -> bool:
    """Return whether upstream has all the memory that a branch brings."""
    fork = common_ancestor(clone.repository, tip, upstream)
    old, offered, theirs = map(clone.objects.tree, (fork, tip, upstream))
    merged = merge_trees(clone.objects, clone.paths(offered), old, clone.with_memory_of(old, offered), theirs)
    return merged.tree == theirs


def _has_wording(clone: Clone, local: Patch, old: Tree, theirs: Tree) -> bool:
    """Return whether upstream gained a line that was written here. A branch that is gone may only have been closed."""

    def lines(entry: Entry | None) -> set[bytes]:
        return {line for line in (clone.objects.read(entry) or b"").splitlines() if len(line.split()) >= _OWN_WORDS}

    touched = (path for path in local if theirs.get(path) != old.get(path))
    return any((lines(local[path]) - lines(old.get(path))) & lines(theirs.get(path)) for path in touched)
