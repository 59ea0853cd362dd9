"""Notes that speak of code which only a branch has. Shared before that code, they would be false for everyone else."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from memlint.git.branch import unmerged_branches
from memlint.git.log import common_ancestor, paths_between
from memlint.git.snapshot import Snapshot, commit_snapshot
from memlint.memory.citations import covered
from memlint.memory.memory import Memory
from memlint.memory.truth.code import Code
from memlint.memory.truth.mentions import mentions_in
from memlint.memory.truth.present import evidence_for
from memlint.memory.truth.reader import OutOfReach
from memlint.notes.claims.claim import ANCHORED, Claim
from memlint.storage.layer import Layer

_BRANCHES = 5  # the latest, besides the work tree


class Unmerged(NamedTuple):
    path: str  # of the note
    subject: str  # its words for that code
    branch: str  # empty for the work tree


def about_unmerged_code(
    memory: Memory, paths: Collection[str], checkout: Layer, work_tree: Callable[[], Snapshot], trunk: str
) -> Iterator[Unmerged]:
    """Yield what the notes say that the work tree or a local branch bears out, and `trunk` doesn't."""
    repository = checkout.require_git("a proposal")
    stores = memory.layout.folders if checkout.root == memory.layer.root else ()
    said = {
        (path, mention.claim): mention.text
        for path, own in mentions_in(memory, paths).items()
        for mention in own
        if not (mention.is_planned or mention.claim.kind in ANCHORED or mention.claim.is_a_word)
    }
    governing = [path for path in paths if memory.notes[path].listed("paths")]
    if not (said or governing):
        return

    @cache
    def code_at(commit: str) -> Code:
        return Code(checkout, commit_snapshot(repository, commit), stores)

    for branch, tip in [("", repository.head), *unmerged_branches(repository, trunk, _BRANCHES)]:
        if not (fork := common_ancestor(repository, tip, trunk)):
            continue
        differing = paths_between(repository, fork, f"{tip}") if branch else None
        if differing is not None and all(path.startswith(tuple(filter(None, stores))) for path in differing):
            continue  # it has no code of its own, and to list its files takes long
        code = code_at(f"{tip}") if branch else Code(checkout, work_tree(), stores)
        changes = [change for change in code.snapshot.changes_since(fork) if not code.is_memory(change.path)]
        with suppress(OutOfReach):
            new = _borne_out(code, [change.path for change in changes], {claim for _, claim in said})
            for other in map(code_at, (trunk, fork)) if new else ():  # what the fork had, the trunk has since removed
                new -= {claim for claim, evidence in evidence_for(other, new).items() if evidence}
            yield from (Unmerged(path, text, branch) for (path, claim), text in said.items() if claim in new)
        for path in governing:
            added = covered(memory, path, [change.path for change in changes if not change.old])
            if added and not covered(memory, path, code_at(trunk).snapshot.files):
                yield Unmerged(path, added[0], branch)


def _borne_out(code: Code, changed: list[str], claims: set[Claim]) -> set[Claim]:
    """Return the claims whose evidence is in the changed files, or in a folder around one."""
    found = evidence_for(code, claims, within=changed) if changed else {}
    places = {f"{path}/" for path in changed}
    return {c for c, evidence in found.items() if evidence and any(p.startswith(f"{evidence.path}/") for p in places)}
