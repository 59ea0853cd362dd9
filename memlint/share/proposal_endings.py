"""Telling, from git alone, what became of a proposal: merged, perhaps changed and squashed; or closed."""

from collections.abc import Callable, Iterable

from memlint.git.log import commits_between, common_ancestor, written_in
from memlint.git.remote import Remote
from memlint.git.trees import Entry, Patch, Tree, difference, patched
from memlint.memory.merge.lines import DISTINCTIVE_WORDS, MAX_COMPARISONS, is_reworded
from memlint.share.clone import Clone
from memlint.share.merging import merge_trees
from memlint.share.paths import renames_between, with_supplements
from memlint.share.proposal import Delivery, ProposalBranch, every_proposal, proposal_branches
from memlint.share.run import Run


def note_endings(run: Run, remote: Remote, upstream: str) -> None:
    """End each proposal that was merged, whatever became of each note; and each whose branch was deleted instead."""
    for branch in proposal_branches(run.clone, remote.branch):
        if branch.delivery and run.clone.repository.commit_id(branch.delivery.commit):
            _note_ending(run, branch, branch.delivery, remote.fetch(branch.name), upstream)


def accepted_versions(clone: Clone, base: str | None, upstream: str, ours: Tree) -> Patch:
    """Return the local versions that upstream has taken since `base`. A squash leaves no ancestry to tell that by."""
    if not (changed := difference(clone.objects.tree(base), ours)):
        return {}
    branches, (incoming, taken) = every_proposal(clone), _arrivals(clone, base, upstream)
    rows = (row for branch in branches for row in branch.offered)
    offered = {path: Entry(*local) for path, blob, *local in rows if (path, blob) in taken}
    identical = {path: entry for path, entry in changed.items() if entry and (path, entry.id) in taken}
    merged = (local for branch in branches for commit, local in branch.settled if commit in incoming)
    reviewed = {path: entry for local in merged for path, entry in local.items()}
    # A copy that the user has since discarded is no request to remove the note, but a move is one to move it.
    accepted = {**offered, **reviewed, **identical}
    gone = {path: entry for path, entry in accepted.items() if entry and path not in ours}
    moved = with_supplements(renames_between(clone.objects, gone, patched({}, changed)), gone) if gone else set()
    return {path: entry for path, entry in accepted.items() if path in changed or path in moved}


def surely_taken(clone: Clone, branch: ProposalBranch, upstream: str) -> Patch:
    """Return the files of a proposal that upstream has merged, as far as that shows without asking the remote."""
    if (delivery := branch.delivery) is None:
        return {}
    partly, old = _taken(clone, delivery, upstream, any), clone.objects.tree(clone.head)
    tip = clone.repository.commit_id(f"refs/remotes/origin/{branch.name}") or delivery.commit
    if _is_merged(clone, tip, upstream):
        return partly
    # A teammate may have added one of the same lines to a file, but hardly to a new one of the same name.
    return {**_taken(clone, delivery, upstream, all), **{path: partly[path] for path in partly.keys() - old.keys()}}


def _note_ending(run: Run, branch: ProposalBranch, delivery: Delivery, tip: str | None, upstream: str) -> None:
    clone = run.clone
    has_landed = bool(_taken(clone, delivery, upstream, any))
    if not (has_landed or tip):
        run.back_up(delivery.commit)
        branch.end(delivery.local)
    elif has_landed and (tip is None or _is_merged(clone, tip, upstream)):
        fork = common_ancestor(clone.repository, delivery.commit, upstream)
        old, proposed, theirs = map(clone.objects.tree, (fork, delivery.commit, upstream))
        if merge_trees(clone.objects, clone.paths(proposed, theirs), old, proposed, theirs).tree != theirs:
            run.add_notice("Your proposal was merged with changes, which replace what you proposed.")
            run.back_up(delivery.commit)
        before = {} if fork == delivery.commit else old
        dropped = {path: own for path, own in delivery.local.items() if before.get(path) == theirs.get(path) != own}
        branch.settle(upstream, dropped)


def _taken(clone: Clone, delivery: Delivery, upstream: str, of_its_lines: Callable[[Iterable[bool]], bool]) -> Patch:
    """Return the proposed files that upstream has gained: as they are, or `any` or `all` of their own lines."""
    fork = common_ancestor(clone.repository, delivery.commit, upstream)
    if fork == delivery.commit:
        return delivery.local
    old, proposed, theirs = map(clone.objects.tree, (fork, delivery.commit, upstream))
    _, written = _arrivals(clone, fork, upstream)

    def gained(entry: Entry | None, path: str) -> list[str]:
        now, before = (
            (clone.objects.read(e) or b"").decode(errors="replace").splitlines() for e in (entry, old.get(path))
        )
        return [line for line in set(now).difference(before) if len(line.split()) >= DISTINCTIVE_WORDS]

    def has_wording(path: str) -> bool:
        own, others = gained(delivery.local[path], path), gained(theirs.get(path), path)
        # Two new notes of one name are alike anyway.
        near = others if path in old and len(own) * len(others) <= MAX_COMPARISONS else []
        return bool(own) and of_its_lines(line in others or any(is_reworded(line, n) for n in near) for line in own)

    return {
        path: entry
        for path, entry in delivery.local.items()
        if (path, proposed[path].id if path in proposed else "") in written or has_wording(path)
    }


def _is_merged(clone: Clone, tip: str, upstream: str) -> bool:
    """Return whether upstream has, or has had, all the memory that a branch brings."""
    fork = common_ancestor(clone.repository, tip, upstream)
    old, offered, theirs = map(clone.objects.tree, (fork, tip, upstream))
    offered, (_, written) = clone.with_memory_of(old, offered), _arrivals(clone, fork, upstream)
    if all((path, entry.id if entry else "") in written for path, entry in difference(old, offered).items()):
        return True
    return merge_trees(clone.objects, clone.paths(offered), old, offered, theirs).tree == theirs


def _arrivals(clone: Clone, base: str | None, upstream: str) -> tuple[list[str], set[tuple[str, str]]]:
    """Return upstream's commits since `base`, and the path and content id of each version that they wrote."""
    commits = commits_between(clone.repository, [base] if base else [], upstream)
    return commits, {(path, blob) for _, path, blob in written_in(clone.repository, commits)} if commits else set()
