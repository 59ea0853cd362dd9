"""Putting a clone's changes on its proposals' branches."""

from memlint.errors import Refused
from memlint.git.commits import approve
from memlint.git.log import commits_between, common_ancestor
from memlint.git.remote import Remote
from memlint.git.trees import Patch, Tree, difference, patched
from memlint.memory.draft import Draft
from memlint.memory.supplements import set_lines_apart
from memlint.notes.document import Document
from memlint.share.leaks import find_leaks
from memlint.share.merging import merge_trees
from memlint.share.outcome import PROPOSED, Proposal
from memlint.share.proposal import Placement, ProposalBranch, accepted_versions, proposal_branches, request_url
from memlint.share.run import ATTEMPTS, Run
from memlint.share.topics import Request, divide
from memlint.storage.layout import Role
from memlint.write.apply import apply
from memlint.write.gate import Gate

_BRANCH_GUARD = "no-commit-to-branch"  # pre-commit's; this commit doesn't land on the branch that it guards


def set_index_lines_apart(run: Run, base: str, upstream: str, ours: Tree) -> bool:
    """Give the index line of each new note in `ours` a file of its own, on disk. Return whether there was any."""
    objects = run.clone.objects
    old = objects.tree(base)
    arriving = ours.keys() - old.keys() - objects.tree(upstream).keys()

    def change(draft: Draft) -> None:
        memory = draft.base
        new = {p for p in arriving if p in memory.notes and memory.places[p].role != Role.INDEX}
        new -= {change.path for change in memory.changes_since(base) if change.source}  # its line is an old one
        for store in memory.stores if new else ():
            if (index := store.index_path) and index in memory.notes:
                earlier = objects.read(old.get(index))
                set_lines_apart(draft, store, new, None if earlier is None else Document(index, earlier))

    return bool(arriving and apply(run.clone.view, "sync", change, Gate.NONE).files)


def offer(run: Run, remote: Remote, base: str, upstream: str, ours: Tree, request: Request) -> bool:
    """Bring the proposals up to date with what `ours` changes since `base`. True if upstream has all of that."""
    clone, objects = run.clone, run.clone.objects
    old, theirs = patched(objects.tree(base), accepted_versions(clone, base, upstream, ours)), objects.tree(upstream)
    own, conflicts = merge_trees(objects, clone.paths(old, ours, theirs), old, ours, theirs)
    run.note_conflicts(conflicts)
    branches = proposal_branches(clone, remote.branch, request.topic)
    trees, held = divide(clone, branches, request, theirs, own)
    run.outcome.held.extend(held)
    for branch in sorted(branches, key=lambda branch: branch.topic == request.topic):
        share = difference(theirs, trees[branch.topic])
        # An index that was divided is not all dealt with when this is merged.
        whole = {path for path, entry in share.items() if entry == own.get(path)}
        local = {path: entry for path, entry in difference(old, ours).items() if path in whole}
        if share or branch.delivery:
            _update(run, remote, branch, upstream, trees[branch.topic], local, ours)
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
            run.note(status=PROPOSED, pushed=run.outcome.pushed + is_new, proposals=[*run.outcome.proposals, proposal])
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
