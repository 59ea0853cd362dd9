"""Syncing through a pull request: memory goes on a branch of its own, built on upstream."""

from memlint.errors import Refused
from memlint.git.commits import approve
from memlint.git.remote import Remote
from memlint.git.trees import Patch, Tree, difference, patched
from memlint.share.force_pushes import refuse_withdrawn, withdrawn_commits
from memlint.share.landing import InTheWay, advance
from memlint.share.merging import merge_trees
from memlint.share.offering import offer, set_index_lines_apart
from memlint.share.proposal import every_proposal, proposal_branches, tidy_proposals
from memlint.share.proposal_endings import accepted_versions, note_endings
from memlint.share.run import Run
from memlint.share.topics import Request
from memlint.storage.layout import Role, holds_code


def propose(run: Run, remote: Remote, request: Request | None) -> None:
    """Bring the proposals up to date. Without a `request` for one, also take in what upstream has."""
    clone, should_receive = run.clone, request is None
    base, upstream = _survey(run, remote)
    for branch in every_proposal(clone):
        branch.reconsider(run.waiting.insisted)
    ours = run.shareable(base)
    accepted = accepted_versions(clone, base, upstream, ours)
    if should_receive and _receive_first(run, remote, base, upstream, ours, accepted):
        base, ours, accepted = upstream, run.shareable(upstream), {}
    run.sets_lines_apart = request is not None or clone.config.audience != "personal"
    if run.sets_lines_apart and set_index_lines_apart(run, clone.head, upstream, ours):
        ours = run.shareable(base)
    is_settled = offer(run, remote, base, upstream, ours, request or Request())
    if is_settled:
        accepted = difference(clone.objects.tree(base), ours)
    if base != upstream and (accepted or (is_settled and should_receive)):
        _catch_up(run, remote, base, upstream, accepted, is_settled)
    old = patched(clone.objects.tree(base), accepted)
    if clone.head != upstream and clone.with_memory_of(old, clone.objects.tree(upstream)) != old:
        run.add_notice(f"{remote.label} has memory that {clone.branch} lacks. `git pull` or a merge brings it.")
    if run.outcome.proposal and not all((clone.repository.root / c.copy).exists() for c in run.outcome.conflicts):
        run.add_notice("The second version is in the proposal only. Settle it in the pull request.")
    tidy_proposals(clone, upstream)


def receive_only(run: Run, remote: Remote) -> None:
    """Take in what upstream has, and propose nothing."""
    clone = run.clone
    base, upstream = _survey(run, remote)
    if clone.head == base != upstream and _follows_upstream(run, remote):
        _fast_forward(run, upstream, accepted_versions(clone, base, upstream, clone.on_disk()))
    elif base != upstream:
        run.add_notice(f"{clone.repository.root} has work of its own, so it was not updated. Run `git pull` there.")
    tidy_proposals(clone, upstream)


def _survey(run: Run, remote: Remote) -> tuple[str, str]:
    """Learn what became of the proposals. Return where this branch left upstream, and upstream's commit."""
    clone = run.clone
    remote.survey(prefer_default=True)
    is_a_teams_code = clone.config.audience != "personal" and holds_code(clone.objects.tree(clone.head))
    side = remote.leave_side_branch() if is_a_teams_code else None
    refuse_withdrawn(clone, remote, can_rebuild=False)
    for branch in proposal_branches(clone, remote.branch):
        if withdrawn_commits(clone, remote, remote.fetch(branch.name)):
            run.add_notice(
                f"{branch.name} holds commits that a force push withdrew, so a new one takes its place. Delete it."
            )
            branch.end({})
    upstream = remote.fetch(remote.branch)
    base = run.fork_point(upstream)
    if upstream is None or base is None:
        raise Refused(
            f"{remote.label} has none of this repository's commits to build on. Publish them with `git push` first."
        )
    note_endings(run, remote, upstream)
    tip = side and remote.fetch(side)
    run.waiting = run.waiting._replace(upstream=upstream, side_branch=(side, tip) if side and tip else None)
    return base, upstream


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
        run.add_notice(f"{run.clone.branch} was not fast-forwarded, since {error}")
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
        run.record(committed=changes)
    run.add_notice(f"{remote.label} has these too. They are committed here so that `git pull` can merge.")
