"""Syncing through a pull request: memory goes on a branch of its own, built on upstream."""

from memlint.errors import Refused
from memlint.git.commits import approve
from memlint.git.log import commits_between, common_ancestor
from memlint.git.remote import Remote
from memlint.git.trees import Patch, Tree, difference, patched
from memlint.share.amendments import accept_merged_proposal, is_merged
from memlint.share.landing import InTheWay, advance
from memlint.share.leaks import find_leaks
from memlint.share.merging import merge_trees
from memlint.share.outcome import PROPOSED, Proposal
from memlint.share.proposal import ProposalBranch, request_url
from memlint.share.run import ATTEMPTS, Run
from memlint.share.withdrawn import refuse_withdrawn, withdrawn_commits
from memlint.storage.layout import Role

_BRANCH_GUARD = "no-commit-to-branch"  # pre-commit's; this commit doesn't land on the branch that it guards


def propose(run: Run, remote: Remote, only_propose: bool) -> None:
    clone = run.clone
    remote.survey(prefer_default=True)
    refuse_withdrawn(clone, remote, can_rebuild=False)
    branch = ProposalBranch(clone, remote)
    if withdrawn_commits(clone, remote, remote.fetch(branch.name)):
        run.tell(f"{branch.name} holds commits that a force push withdrew, so a new branch takes its place. Delete it.")
        branch.abandon()
    upstream = remote.fetch(remote.branch)
    base = run.fork_point(upstream)
    if upstream is None or base is None:
        raise Refused(
            f"{remote.label} has none of this repository's commits to build on. Publish them with `git push` first."
        )
    accept_merged_proposal(run, remote, base, upstream)
    ours = run.shareable(base)
    accepted = ProposalBranch(clone, remote).accepted(base, upstream, ours)
    if not only_propose and _receive_first(run, remote, base, upstream, ours, accepted):
        base, ours, accepted = upstream, run.shareable(upstream), {}
    is_settled = offer(run, remote, base, upstream, ours)
    if is_settled:
        accepted = difference(clone.objects.tree(base), ours)
    if base != upstream and (accepted or (is_settled and not only_propose)):
        _catch_up(run, remote, base, upstream, accepted, is_settled)
    old = patched(clone.objects.tree(base), accepted)
    if clone.head != upstream and clone.with_memory_of(old, clone.objects.tree(upstream)) != old:
        run.tell(f"{remote.label} has memory that {clone.branch} lacks. `git pull --autostash` or a merge brings it.")
    if run.outcome.proposal and not all((clone.repository.root / c.copy).exists() for c in run.outcome.conflicts):
        run.tell(f"The second version is on {run.outcome.proposal.branch} only. Settle it in the pull request.")
    if is_settled and clone.head == upstream and not run.outcome.held:
        ProposalBranch(clone, remote).close()


def offer(run: Run, remote: Remote, base: str, upstream: str, ours: Tree) -> bool:
    """Bring the proposal up to date with what `ours` changes since `base`. True if upstream has all of that."""
    clone, objects = run.clone, run.clone.objects
    branch, theirs = ProposalBranch(clone, remote), objects.tree(upstream)
    accepted = branch.accepted(base, upstream, ours)
    old = patched(objects.tree(base), accepted)
    own, conflicts = merge_trees(objects, clone.paths(old, ours, theirs), old, ours, theirs)
    run.note_conflicts(conflicts)
    for _ in range(ATTEMPTS):
        tip = remote.fetch(branch.name)
        if own == theirs and (accepted or not _is_pending(run, branch, tip, upstream)):
            return True
        tree = branch.next_tree(tip, upstream, own)
        changes, is_new = clone.changes(theirs, tree), tip is None or tree != objects.tree(tip)
        url = request_url(remote.url, remote.branch, branch.name)
        if is_new:
            commit = _commit(run, branch, tip, upstream, ours, tree)
            branch.record(commit, own, difference(old, ours))
            if rejection := remote.push(commit, branch.name):
                if not rejection.is_race:
                    raise Refused(
                        f"the remote declined the branch {branch.name}. Your notes are kept.\n{rejection.reason}"
                    )
                remote.survey()
                continue
            branch.delivered(commit, difference(old, ours))
        run.note(status=PROPOSED, pushed=int(is_new), proposal=Proposal(branch.name, changes, is_new, url))
        return own == theirs
    raise Refused(f"the push to {branch.name} lost {ATTEMPTS} races in a row. Sync again.")


def _is_pending(run: Run, branch: ProposalBranch, tip: str | None, upstream: str) -> bool:
    """Return whether the branch still offers something, which this clone has since taken back."""
    if tip is None or not branch.is_open:
        return False
    clone = run.clone
    fork = common_ancestor(clone.repository, tip, upstream)
    return not (branch.accepted(fork, upstream, clone.objects.tree(tip)) or is_merged(clone, tip, upstream))


def _commit(run: Run, branch: ProposalBranch, tip: str | None, upstream: str, ours: Tree, tree: Tree) -> str:
    clone, objects = run.clone, run.clone.objects
    head = objects.tree(clone.head)
    # Hooks compare with HEAD and read the work tree, so they are shown the change as it stands here.
    if (local := clone.with_memory_of(head, ours)) != head:
        approve(clone.timed_git, objects, head, local, skip=_BRANCH_GUARD)
    parents = branch.parents(tip, upstream)
    commit = clone.commit(tree, parents, clone.changes(objects.tree(parents[-1]), tree))
    if leaks := find_leaks(clone, commits_between(clone.repository, parents, commit), upstream):
        raise Refused(
            f"by upstream's memlint.toml, {leaks[0].path} may not be shared ({leaks[0].rule}). Run `git pull` first."
        )
    if tree != clone.with_memory_of(tree, ours):  # a merge, which holding back hasn't seen
        run.check_merge(commit, [upstream])
    return commit


def _receive_first(run: Run, remote: Remote, base: str, upstream: str, ours: Tree, accepted: Patch) -> bool:
    """Fast-forward before proposing, if that brings teammates' notes or puts a conflict on disk.

    Return whether it did.
    """
    clone = run.clone
    if base == upstream or clone.head != base or not _follows_upstream(run, remote):
        return False
    old, theirs = patched(clone.objects.tree(base), accepted), clone.objects.tree(upstream)
    own, conflicts = merge_trees(clone.objects, clone.paths(old, ours, theirs), old, ours, theirs)
    is_wanted = own != theirs and (bool(conflicts) or clone.with_memory_of(old, theirs) == theirs)
    return is_wanted and _fast_forward(run, upstream, accepted)


def _follows_upstream(run: Run, remote: Remote) -> bool:
    return remote.is_tracked or run.clone.branch == remote.branch


def _fast_forward(run: Run, upstream: str, accepted: Patch) -> bool:
    try:
        run.receive(upstream, accepted)
    except InTheWay as error:
        run.tell(f"{run.clone.branch} was not fast-forwarded, since {error}")
        return False
    return True


def _catch_up(run: Run, remote: Remote, base: str, upstream: str, accepted: Patch, is_settled: bool) -> None:
    """See to it that local copies of what upstream has don't make `git pull` abort."""
    clone = run.clone
    old, head, theirs = map(clone.objects.tree, (base, clone.head, upstream))
    is_only_memory = clone.with_memory_of(old, theirs) == theirs
    follows_upstream = _follows_upstream(run, remote)
    if follows_upstream and clone.head == base and (accepted or is_only_memory):
        _fast_forward(run, upstream, accepted)
    elif follows_upstream and is_settled and patched(head, accepted) != head:
        _commit_copies(run, remote, old, theirs, accepted)


def _commit_copies(run: Run, remote: Remote, old: Tree, theirs: Tree, accepted: Patch) -> None:
    """Commit the local copies of what upstream has, since git merges only over files that are committed."""
    clone = run.clone
    head = clone.objects.tree(clone.head)
    tree, paths = patched(head, accepted), clone.paths(accepted, theirs)
    if any(theirs.get(path) != entry for path, entry in accepted.items() if paths.role(path) != Role.INDEX):
        # Upstream has changed them since. Committed as they are, they would conflict with it or undo a removal.
        merged = merge_trees(clone.objects, paths, patched(old, accepted), tree, clone.with_memory_of(old, theirs))
        run.receive(clone.commit(merged.tree, [clone.head], f"Take memory from {remote.label}"), accepted)
        run.note_conflicts(merged.conflicts)
    else:
        changes = clone.changes(head, tree)
        advance(clone, clone.commit(approve(clone.timed_git, clone.objects, head, tree), [clone.head], changes))
        run.note(committed=changes)
    run.tell(f"{remote.label} has these too. They are committed here so that `git pull` can merge.")
