"""Syncing a memory repository: commit, fetch, merge, check, push."""

import random
import time

from memlint.errors import Refused
from memlint.git.commits import approve, run_hook
from memlint.git.log import commits_between, common_ancestor, written_in
from memlint.git.remote import Rejection, Remote
from memlint.git.trees import Tree, difference, part, patched
from memlint.lint.findings import Finding
from memlint.memory.draft import Draft
from memlint.memory.index_parts import split_index
from memlint.memory.memory import Memory
from memlint.memory.supplements import fold_supplements, new_supplements
from memlint.notes.text import short_id
from memlint.share.clone import Clone
from memlint.share.force_pushes import purged_paths, refuse_purged_lines, refuse_withdrawn, withdrawn_commits
from memlint.share.landing import advance
from memlint.share.leaks import find_leaks
from memlint.share.merging import merge_trees
from memlint.share.offering import offer, set_index_lines_apart
from memlint.share.outcome import STOPPED, Held
from memlint.share.paths import MemoryPaths, is_unsyncable_code, renames_between
from memlint.share.proposal import every_proposal, every_refusal, has_open_proposal, tidy_proposals, under_review
from memlint.share.proposal_endings import accepted_versions, note_endings
from memlint.share.propose import propose
from memlint.share.run import ATTEMPTS, Run
from memlint.share.topics import Request
from memlint.storage.layout import HOST_INDEX, holds_code
from memlint.write.apply import apply
from memlint.write.gate import Gate


def commit_for_exchange(run: Run, remote: Remote | None) -> None:
    """Commit what is to be pushed. While a proposal is open, that takes the remote's word on what became of it."""
    clone = run.clone
    if remote and under_review(clone):
        remote.survey()
        if upstream := remote.fetch(remote.branch):
            note_endings(run, remote, upstream)
    elif not (every_refusal(clone) or any(branch.settled for branch in every_proposal(clone))):
        _fold_new_supplements(clone)
    commit_changes(run)


def _fold_new_supplements(clone: Clone) -> None:
    if unsent := new_supplements(Memory(clone.layer)):
        apply(clone.view, "sync", lambda draft: fold_supplements(draft, unsent), Gate.NONE)


def commit_changes(run: Run) -> None:
    _commit(run, run.clone.head, run.shareable(run.clone.head))


def rebuild(run: Run, remote: Remote) -> None:
    """Replace the unpushed commits with one that is made from the files as they are now."""
    clone = run.clone
    remote.survey()
    upstream = remote.fetch(remote.branch)
    outgoing, withdrawn = _outgoing(clone, remote), withdrawn_commits(clone, remote, clone.head)
    if code := _first_code(clone, [commit for commit in outgoing if commit not in withdrawn]):
        raise Refused(
            f"commit {short_id(code)} changes code, which memlint never rewrites. Use `git rebase -i` instead."
        )
    if withdrawn:
        _follow_force_push(run, remote.tips[remote.trunk or ""], withdrawn[0])
        return
    if not outgoing:
        commit_changes(run)
        return
    head = clone.objects.tree(clone.head)
    leaking = {leak.path for leak in find_leaks(clone, outgoing, upstream) if leak.path}
    mended = patched(head, dict.fromkeys(leaking) | clone.objects.from_disk(leaking & head.keys(), head))
    base = run.fork_point(upstream)
    tree = run.shareable(base, mended)
    run.back_up(outgoing[0])
    if base and tree == clone.objects.tree(base):
        advance(clone, base)
    else:
        _commit(run, base, tree, even_if_empty=True)


def _follow_force_push(run: Run, upstream: str, withdrawn: str) -> None:
    """Put this clone's own changes since the last withdrawn commit on top of upstream."""
    clone, objects = run.clone, run.clone.objects
    commit_changes(run)
    old, theirs, ours = map(objects.tree, (withdrawn, upstream, clone.head))
    merged = merge_trees(objects, clone.paths(old, theirs), old, theirs, ours)  # in this order, upstream wins
    purged = purged_paths(clone, withdrawn, upstream)
    for side in (theirs, ours):
        purged.update([new for path, new in renames_between(objects, old, side).items() if path in purged])
    dropped = [conflict for conflict in merged.conflicts if conflict.path in purged]  # its copy would hold that text
    tree = patched(merged.tree, dict.fromkeys(conflict.copy for conflict in dropped))
    refuse_purged_lines(clone, part(old, purged), theirs, tree)
    run.back_up(clone.head or withdrawn)
    run.note_conflicts([conflict for conflict in merged.conflicts if conflict not in dropped])
    for path, _ in dropped:
        run.add_notice(f"Your change to {path} builds on what upstream removed, so it is only in the earlier commits.")
    changes = clone.changes(theirs, tree)
    run.receive(clone.commit(tree, [upstream], changes) if changes else upstream)
    run.record(committed=changes)


def exchange(run: Run, remote: Remote) -> None:
    for attempt in range(ATTEMPTS):
        time.sleep(random.uniform(0, 0.1 * attempt))
        remote.survey()
        refuse_withdrawn(run.clone, remote, can_rebuild=True)
        if upstream := remote.fetch(remote.branch):
            _merge(run, remote, upstream)
        if run.clone.head in (None, upstream):
            return
        race = _publish(run, remote, upstream)
        if race is None:
            return
        reason = race.reason
    raise Refused(f"the push lost {ATTEMPTS} races in a row. Your commits are kept; sync again.\n{reason}")


def _publish(run: Run, remote: Remote, upstream: str | None) -> Rejection | None:
    """Push the outgoing commits, or propose them. Return the rejection if another push came first."""
    clone = run.clone
    assert clone.head is not None
    outgoing = _outgoing(clone, remote)
    run.refuse_unportable(clone.head, upstream)
    if code := _first_code(clone, outgoing):
        _propose_instead(run, remote, upstream, f"Commit {short_id(code)} changes code, which is yours to `git push`.")
    elif declined := _declined_in_commits(run, upstream):
        _propose_instead(run, remote, upstream, f"Your commits hold {declined[0].path}, which reviewers declined.")
    elif outgoing and (leaks := find_leaks(clone, outgoing, upstream)):
        run.record(status=STOPPED, leaks=leaks)
    elif (rejection := remote.push(clone.head, remote.branch)) is None:
        run.record(pushed=len(outgoing))
    elif rejection.is_race:
        return rejection
    elif rejection.is_about_size:
        raise Refused(
            f"{remote.label} declined the push as too large. Delete or shrink the file, and run "
            f"`memlint sync --rebuild`: until then, the unpushed commits still hold it.\n{rejection.reason}"
        )
    else:
        _propose_instead(run, remote, upstream, f"{remote.label} declined the push: {rejection.reason}")
    return None


def _commit(run: Run, parent: str | None, tree: Tree, even_if_empty: bool = False) -> None:
    clone, old = run.clone, run.clone.objects.tree(parent)
    if tree != old:
        tree = approve(clone.timed_git, clone.objects, old, tree)
    if tree != old or even_if_empty:
        changes = clone.changes(old, tree)
        advance(clone, clone.commit(tree, [parent], changes))
        run.record(committed=changes)
        run_hook(clone.timed_git, "post-commit")


def _merge(run: Run, remote: Remote, upstream: str) -> None:
    base = run.fork_point(upstream)
    if base is None:
        _require_memory(run.clone, remote, run.clone.objects.tree(upstream))
    if run.clone.head is None or base == run.clone.head != upstream:
        run.receive(upstream)
    elif base != upstream:
        _merge_diverged(run, remote, base, run.clone.head, upstream)


def _merge_diverged(run: Run, remote: Remote, base: str | None, head: str, upstream: str) -> None:
    note_endings(run, remote, upstream)
    clone, has_proposed = run.clone, has_open_proposal(run.clone)
    ours, theirs = clone.objects.tree(head), clone.objects.tree(upstream)
    old = patched(clone.objects.tree(base), accepted_versions(clone, base, upstream, ours) if has_proposed else {})
    merged = merge_trees(clone.objects, clone.paths(old, theirs), old, ours, theirs)
    if has_proposed and merged.tree == theirs and not _first_code(clone, _outgoing(clone, remote)):
        # The local commits came back through a pull request. Kept, they could never be pushed.
        run.receive(upstream)
        tidy_proposals(clone, upstream)
        return
    commit = clone.commit(merged.tree, [head, upstream], f"Merge memory from {remote.label}")
    run.check_merge(commit, [head, upstream])
    run.receive(commit)
    run.note_conflicts(merged.conflicts)
    _make_room(run)


def _make_room(run: Run) -> None:
    """Split each index that additions from both sides took past its cap."""
    over = [f for f in run.outcome.findings if f.rule == "size-cap" and f.path.endswith(HOST_INDEX)]
    if not over:
        return

    def split(draft: Draft) -> list[Finding]:
        return [f for f in over if f.path in draft.base.host.capped_indexes and split_index(draft, f.path)]

    mended = apply(run.clone.view, "sync", split, Gate.NONE).value
    committed = run.outcome.committed
    commit_changes(run)
    run.record(committed=committed, findings=[finding for finding in run.outcome.findings if finding not in mended])
    for finding in mended:
        run.add_notice(f"The merge filled {finding.path}, so some of its entries moved to a sub-index.")


def _require_memory(clone: Clone, remote: Remote, theirs: Tree) -> None:
    """Refuse a remote with unrelated history, unless it is new or holds only memory."""
    is_new = all("/" not in path and path.upper().startswith(("README", "LICEN", ".GIT")) for path in theirs)
    if holds_code(theirs) or not (is_new or MemoryPaths(clone.layer, clone.config, theirs).layout.stores):
        raise Refused(
            f"{remote.label} shares no history with this repository, and is no memory repository. Check its URL."
        )


def _propose_instead(run: Run, remote: Remote, upstream: str | None, why: str) -> None:
    if upstream is None:
        raise Refused(f"nothing was pushed. {why}")
    run.add_notice(why)
    clone = run.clone
    if run.first_head == common_ancestor(clone.repository, run.first_head, upstream):
        # The commits are all this sync's. Left on the branch, they would make `git pull` abort.
        advance(clone, upstream)
        run.record(committed=[])
        propose(run, remote, None)
        return
    note_endings(run, remote, upstream)
    run.waiting = run.waiting._replace(upstream=upstream)
    if set_index_lines_apart(run, upstream, upstream, run.shareable(upstream)):
        commit_changes(run)
    offer(run, remote, upstream, upstream, run.shareable(upstream), Request())


def _declined_in_commits(run: Run, upstream: str | None) -> list[Held]:
    clone = run.clone
    if not every_refusal(clone):
        return []
    theirs, ours = clone.objects.tree(upstream), clone.objects.tree(clone.head)
    return list(run.waiting._replace(upstream=upstream).declined(clone.memory_at(ours), difference(theirs, ours)))


def _outgoing(clone: Clone, remote: Remote) -> list[str]:
    """Return the commits that upstream lacks or, for a new branch, that the whole remote lacks."""
    known = [remote.tips[remote.branch]] if remote.branch in remote.tips else list(remote.tips.values())
    return commits_between(clone.repository, known, clone.head) if clone.head else []


def _first_code(clone: Clone, commits: list[str]) -> str | None:
    return next(
        (commit for commit, path, _ in written_in(clone.repository, commits[::-1]) if is_unsyncable_code(path)), None
    )
