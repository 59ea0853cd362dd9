"""Telling, from git alone, what became of a proposal: merged, perhaps changed and squashed; or closed."""

from memlint.git.log import commits_between, common_ancestor, written_in
from memlint.git.remote import Remote
from memlint.git.trees import Entry, Patch, difference
from memlint.share.clone import Clone
from memlint.share.merging import merge_trees
from memlint.share.proposal import Delivery, ProposalBranch, proposal_branches
from memlint.share.run import Run

_OWN_WORDS = 4  # a shorter line, such as `type: project`, could be anyone's


def note_endings(run: Run, remote: Remote, upstream: str) -> None:
    """End each proposal that was merged, whatever became of each note; and each whose branch was deleted instead."""
    for branch in proposal_branches(run.clone, remote.branch):
        if branch.delivery and run.clone.repository.commit_id(branch.delivery.commit):
            _note_ending(run, branch, branch.delivery, remote.fetch(branch.name), upstream)


def _note_ending(run: Run, branch: ProposalBranch, delivery: Delivery, tip: str | None, upstream: str) -> None:
    clone = run.clone
    fork = common_ancestor(clone.repository, delivery.commit, upstream)
    old, proposed, theirs = map(clone.objects.tree, (fork, delivery.commit, upstream))
    if fork == delivery.commit:
        has_landed = True
    elif tip:
        has_landed = bool(taken_paths(clone, delivery, upstream))
    else:  # with no branch to compare, a new file of the same name will do
        has_landed = bool(
            taken_paths(clone, delivery, upstream) or (delivery.local.keys() - old.keys()) & theirs.keys()
        )
    if not (has_landed or tip):
        run.keep(delivery.commit)
        branch.end(delivery.local)
    elif has_landed and (tip is None or _is_merged(clone, tip, upstream)):
        if merge_trees(clone.objects, clone.paths(proposed, theirs), old, proposed, theirs).tree != theirs:
            run.tell("Your proposal was merged with changes, which replace what you proposed.")
            run.keep(delivery.commit)
        before = old if fork != delivery.commit else {}
        dropped = {
            path: entry for path, entry in delivery.local.items() if before.get(path) == theirs.get(path) != entry
        }
        branch.settle(upstream, dropped)


def taken_paths(clone: Clone, delivery: Delivery, upstream: str) -> Patch:
    """Return those of the proposed files whose change, or some of whose own wording, upstream has gained."""
    fork = common_ancestor(clone.repository, delivery.commit, upstream)
    if fork == delivery.commit:
        return delivery.local
    old, proposed, theirs = map(clone.objects.tree, (fork, delivery.commit, upstream))
    written = _written_since(clone, fork, upstream)

    def lines(entry: Entry | None) -> set[bytes]:
        return {line for line in (clone.objects.read(entry) or b"").splitlines() if len(line.split()) >= _OWN_WORDS}

    return {
        path: entry
        for path, entry in delivery.local.items()
        if (path, proposed[path].id if path in proposed else "") in written
        or (lines(entry) - lines(old.get(path))) & lines(theirs.get(path))
    }


def _is_merged(clone: Clone, tip: str, upstream: str) -> bool:
    """Return whether upstream has, or has had, all the memory that a branch brings."""
    fork = common_ancestor(clone.repository, tip, upstream)
    old, offered, theirs = map(clone.objects.tree, (fork, tip, upstream))
    offered, written = clone.with_memory_of(old, offered), _written_since(clone, fork, upstream)
    if all((path, entry.id if entry else "") in written for path, entry in difference(old, offered).items()):
        return True
    return merge_trees(clone.objects, clone.paths(offered), old, offered, theirs).tree == theirs


def _written_since(clone: Clone, fork: str | None, upstream: str) -> set[tuple[str, str]]:
    commits = commits_between(clone.repository, [fork] if fork else [], upstream)
    return {(path, blob) for _, path, blob in written_in(clone.repository, commits)} if commits else set()
