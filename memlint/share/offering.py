"""Putting a clone's changes on its proposals' branches."""

from memlint.errors import Refused
from memlint.git.branch import unmerged_branches
from memlint.git.commits import approve
from memlint.git.log import commits_between, common_ancestor
from memlint.git.remote import Remote
from memlint.git.trees import Patch, Tree, difference, patched
from memlint.git.urls import request_url
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.memory.supplements import with_lines_apart
from memlint.notes.document import Document
from memlint.notes.text import join_first
from memlint.share.clone import Clone
from memlint.share.leaks import find_leaks
from memlint.share.merging import merge_trees
from memlint.share.outcome import PROPOSED, Proposal
from memlint.share.paths import with_supplements
from memlint.share.proposal import Placement, ProposalBranch, proposal_branches, under_review
from memlint.share.proposal_endings import accepted_versions
from memlint.share.run import ATTEMPTS, Run
from memlint.share.topics import Request, divide
from memlint.storage.layout import stem_of
from memlint.write.apply import apply
from memlint.write.gate import Gate

_BRANCHES = 20
_BRANCH_GUARD = "no-commit-to-branch"  # pre-commit's; this commit doesn't land on the branch that it guards


def set_index_lines_apart(run: Run, since: str | None, upstream: str, ours: Tree) -> bool:
    """On disk, give a file of its own to the index line of each note that `ours` has gained `since` a commit.

    Return whether there was any.
    """

    def change(draft: Draft) -> None:
        for path, data in _lines_apart(run.clone, draft.base, since, upstream, ours).items():
            draft.write(path, data)

    has_gained = ours.keys() - run.clone.objects.tree(since).keys()
    return bool(has_gained and apply(run.clone.view, "sync", change, Gate.NONE).files)


def _lines_apart(clone: Clone, memory: Memory, since: str | None, upstream: str, ours: Tree) -> dict[str, bytes]:
    old, theirs = clone.objects.tree(since), clone.objects.tree(upstream)
    renamed = {change.path for change in memory.changes_since(since) if change.source}  # their lines are old ones
    new = {path for path in ours.keys() - old.keys() - renamed if path in memory.notes and not memory.is_index(path)}
    files: dict[str, bytes] = {}
    for store in memory.stores if new else ():
        if (index := store.index_path) and index in memory.notes:
            earlier, listed = clone.objects.read(old.get(index)), clone.objects.read(theirs.get(index)) or b""
            unlisted = {
                path for path in new if not (path in theirs and stem_of(path).encode(errors="replace") in listed)
            }
            files |= with_lines_apart(memory, store, unlisted, None if earlier is None else Document(index, earlier))
    return files


def _as_proposed(run: Run, base: str, upstream: str, ours: Tree) -> Tree:
    """Return the files with what only a proposal needs, which must not disturb a branch of the user's.

    That is the supplements of committed notes, and proposed files that are now on another local branch.
    """
    clone, objects = run.clone, run.clone.objects
    old, delivered = objects.tree(base), under_review(clone)
    if run.sets_lines_apart and objects.tree(clone.head).keys() - old.keys():
        files = _lines_apart(clone, clone.memory_at(ours), base, upstream, ours)
        ours = patched(ours, {path: objects.store(data) for path, data in files.items()})
    gone = {p: entry for local in delivered for p, entry in local.items() if ours.get(p) == old.get(p) != entry}
    for _, tip in unmerged_branches(clone.repository, upstream, _BRANCHES) if gone else ():
        if tip != clone.head:
            there = (path for path, entry in gone.items() if objects.tree(tip).get(path) == entry)
            ours = patched(ours, {path: gone[path] for path in with_supplements(there, gone)})
    return ours


def offer(run: Run, remote: Remote, base: str, upstream: str, ours: Tree, request: Request) -> bool:
    """Bring the proposals up to date with what `ours` changes since `base`. True if upstream has all of that."""
    clone, objects, on_disk = run.clone, run.clone.objects, ours
    ours = _as_proposed(run, base, upstream, on_disk)
    old, theirs = patched(objects.tree(base), accepted_versions(clone, base, upstream, ours)), objects.tree(upstream)
    own, conflicts = merge_trees(objects, clone.paths(old, ours, theirs), old, ours, theirs)
    run.note_conflicts(conflicts)
    branches = proposal_branches(clone, remote.branch, request.topic)
    trees, held = divide(clone, branches, request, theirs, own)
    run.outcome.held.extend(held)
    changed = difference(old, ours)
    for branch in sorted(branches, key=lambda branch: branch.topic == request.topic):
        share = difference(theirs, trees[branch.topic])
        # An index that was divided is not all dealt with when this is merged.
        whole = {path for path, entry in share.items() if entry == own.get(path)}
        local = {path: entry for path, entry in changed.items() if path in whole}
        if branch.delivery and (left := sorted(branch.delivery.local.keys() - share.keys())):
            run.add_notice(f"{branch.name} no longer proposes {join_first(left)}.")
        if share or branch.delivery:
            _update(run, remote, branch, upstream, trees[branch.topic], local, on_disk)
    return own == theirs


def _update(
    run: Run, remote: Remote, branch: ProposalBranch, upstream: str, own: Tree, local: Patch, ours: Tree
) -> None:
    clone = run.clone
    for _ in range(ATTEMPTS):
        tip = remote.fetch(branch.name)
        placed = branch.next_commit(tip, upstream, own)
        is_new, commit = tip is None or placed.tree != clone.objects.tree(tip), tip
        if is_new:
            commit = _commit(run, placed, upstream, local, ours)
            branch.record(commit, placed.own, local)
            if rejection := remote.push(commit, branch.name):
                if not rejection.is_race:
                    raise Refused(
                        f"the remote declined the branch {branch.name}. Your notes are kept.\n{rejection.reason}"
                    )
                remote.survey()
                continue
        if commit and (is_new or not branch.delivery):
            branch.delivered(commit, local)
        changes = clone.changes(clone.objects.tree(common_ancestor(clone.repository, commit, upstream)), placed.tree)
        if changes or is_new:
            proposal = Proposal(branch.name, changes, is_new, request_url(remote.url, remote.branch, branch.name))
            run.record(
                status=PROPOSED, pushed=run.outcome.pushed + is_new, proposals=[*run.outcome.proposals, proposal]
            )
        return
    raise Refused(f"the push to {branch.name} lost {ATTEMPTS} races in a row. Sync again.")


def _commit(run: Run, placed: Placement, upstream: str, local: Patch, ours: Tree) -> str:
    clone, objects = run.clone, run.clone.objects
    head, (parents, tree, _) = objects.tree(clone.head), placed
    # Hooks compare with HEAD and read the work tree, so they are shown the change as it stands here.
    if local and (here := clone.with_memory_of(head, ours)) != head:
        approve(clone.timed_git, objects, head, here, skip=_BRANCH_GUARD)
    commit = clone.commit(tree, parents, clone.changes(objects.tree(parents[-1]), tree))
    if leaks := find_leaks(clone, commits_between(clone.repository, parents, commit), upstream):
        raise Refused(
            f"by upstream's memlint.toml, {leaks[0].path} may not be shared ({leaks[0].rule}). Run `git pull` first."
        )
    if upstream in parents and tree != clone.with_memory_of(tree, ours):  # a merge, which holding back hasn't seen
        run.check_merge(commit, [upstream])
    return commit
