"""The branches on which a clone proposes its memory, and what it remembers of earlier proposals."""

import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from memlint.files import read_json, write_json
from memlint.git.log import commits_between, common_ancestor
from memlint.git.trees import Entry, Patch, Tree, difference, patched
from memlint.notes.words import slugify
from memlint.share.clone import Clone
from memlint.share.merging import merge_trees
from memlint.storage.layout import stem_of

BRANCHES = "memlint/"  # starts the name of each


class Delivery(NamedTuple):
    commit: str  # that reached the remote; once settled, the upstream commit that has it
    local: Patch  # the files that it was made from


class Placement(NamedTuple):
    """A branch's next commit."""

    parents: list[str]
    tree: Tree
    own: Tree  # the same without reviewers' edits


class ProposalBranch:
    """One for each worktree, upstream branch and topic. It only ever grows, so no push is forced."""

    def __init__(self, clone: Clone, file: Path, topic: str = "") -> None:
        self._clone, self._file = clone, file
        saved = read_json(file)
        self.topic: str = saved.get("topic", topic)  # empty for the one that takes what no topic has
        self.name: str = saved.get("name") or self._new_name()
        self.delivery = _delivery(*saved["delivery"]) if saved.get("delivery") else None
        self._declined = _patch(saved.get("declined", {}))  # the local files that reviewers saw, and didn't merge
        self.offered: list[list[str]] = saved.get("offered", [])  # path, id as proposed, and the local mode and id
        self.settled = [_delivery(*row) for row in saved.get("settled", [])]
        self._own_trees: dict[str, str] = saved.get("trees", {})  # by commit: its tree without reviewers' edits

    @property
    def is_open(self) -> bool:
        """Whether this clone has yet to catch up with what it proposed."""
        return bool(self.offered or self.delivery)

    def next_commit(self, tip: str | None, upstream: str, own: Tree) -> Placement:
        """Return what the branch should hold: `own`, which builds on upstream, and whatever reviewers changed.

        It takes in upstream only where it must, since a merge commit can foil "rebase and merge".
        """
        clone, tree = self._clone, self._with_reviewers_edits(tip, upstream, own)
        fork = common_ancestor(clone.repository, tip, upstream)
        if tip is None or fork == tip:
            return Placement([upstream], tree, own)
        old, offered, theirs = map(clone.objects.tree, (fork, tip, upstream))
        changes = difference(theirs, tree)
        if self._builds_on(difference(old, theirs), {**difference(old, offered), **changes}):
            return Placement([tip, upstream], tree, own)
        return Placement(
            [tip], clone.with_memory_of(offered, patched(old, changes)), patched(old, difference(theirs, own))
        )

    def _with_reviewers_edits(self, tip: str | None, upstream: str, own: Tree) -> Tree:
        clone = self._clone
        commits = commits_between(clone.repository, [upstream], tip) if tip else []
        # If a reviewer rewrote the branch, it holds none of these commits, and stands for the last that was delivered.
        commits += [self.delivery.commit] if commits and self.delivery else []
        last = next((self._own_trees[commit] for commit in commits if commit in self._own_trees), None)
        if not last or not clone.repository.object_id(f"{last}^{{tree}}"):
            return own
        before = clone.objects.tree(last)
        reviewed = clone.with_memory_of(before, clone.objects.tree(tip))
        return merge_trees(clone.objects, clone.paths(own, reviewed), before, own, reviewed).tree

    def _builds_on(self, incoming: Patch, changes: Patch) -> bool:
        """Return whether upstream changed the same files or the config, or a file to which the changes may link."""
        if not incoming.keys().isdisjoint([*changes, *self._clone.config.files]):
            return True
        text = b"".join(self._clone.objects.read(entry) or b"" for entry in changes.values())
        paths = self._clone.paths(incoming)
        linked = (link for path in incoming if path in paths for link in (f"{stem_of(path)}.md", f"[[{stem_of(path)}"))
        return any(link.encode(errors="replace") in text for link in linked)

    def record(self, commit: str, own: Tree, local: Patch) -> None:
        """Remember a commit before it is pushed, after which there may be no chance."""
        proposed = self._clone.objects.tree(commit)
        self._own_trees[commit] = self._clone.objects.write(own)
        rows = [[path, proposed[path].id, *entry] for path, entry in local.items() if entry and path in proposed]
        self.offered = [*(row for row in self.offered if row not in rows), *rows]
        self._save()

    def delivered(self, commit: str, local: Patch) -> None:
        """Remember that a commit was pushed: only what reviewers could see can have been dealt with."""
        self.delivery = Delivery(commit, local)
        self._save()

    def settle(self, upstream: str, dropped: Patch) -> None:
        """Remember that the delivery was merged, as of `upstream`, but for what reviewers `dropped`."""
        assert self.delivery is not None
        self.settled.append(self.delivery._replace(commit=upstream))
        self.end(dropped)

    def end(self, declined: Patch) -> None:
        """Leave the branch as it is, so that the next proposal starts a new one."""
        self._declined |= declined
        self.name, self._own_trees, self.delivery = self._new_name(), {}, None
        self._save()

    def refusals(self) -> Patch:
        """Return what was declined, but for what a merge that this clone has yet to take in will remove."""
        repository, head = self._clone.repository, self._clone.head
        coming = [local for commit, local in self.settled if common_ancestor(repository, head, commit) != commit]
        return {path: entry for path, entry in self._declined.items() if not any(path in local for local in coming)}

    def reconsider(self, paths: Iterable[str]) -> None:
        if known := self._declined.keys() & paths:
            self._declined = {path: entry for path, entry in self._declined.items() if path not in known}
            self._save()

    def tidy(self) -> None:
        """Forget what has ended, once this clone has upstream."""
        if self.delivery is None and not self._own_trees:
            self.offered, self.settled = [], []
            self._save()

    def _new_name(self) -> str:
        user = slugify(self._clone.repository.config("user.name") or "", 30) or "memory"
        return BRANCHES + "-".join(filter(None, [user, self.topic, uuid.uuid4().hex[:6]]))

    def _save(self) -> None:
        state: dict[str, object] = {"trees": self._own_trees, "offered": self.offered, "delivery": self.delivery}
        state |= {"settled": self.settled, "declined": self._declined}
        if any(state.values()):
            write_json(self._file, {"name": self.name, "topic": self.topic, **state})
        else:
            self._file.unlink(missing_ok=True)


def proposal_branches(clone: Clone, target: str, *topics: str) -> list[ProposalBranch]:
    """Return the proposals into one upstream branch, with new ones for `topics`. The one with no topic is last."""
    stem = f"proposal-{quote(target, safe='')}"
    files = dict.fromkeys(sorted(clone.state.glob(f"{stem}+*.json")), "")
    files |= {clone.state / f"{stem}+{topic}.json": topic for topic in topics if topic}
    return [ProposalBranch(clone, *pair) for pair in (*files.items(), (clone.state / f"{stem}.json", ""))]


def every_proposal(clone: Clone) -> list[ProposalBranch]:
    """Return all that this worktree remembers, into any branch."""
    return [ProposalBranch(clone, file) for file in sorted(clone.state.glob("proposal-*.json"))]


def under_review(clone: Clone) -> list[Patch]:
    """Return, for each proposal that reviewers have, the local files that it was made from."""
    return [branch.delivery.local for branch in every_proposal(clone) if branch.delivery]


def has_open_proposal(clone: Clone) -> bool:
    return any(branch.is_open for branch in every_proposal(clone))


def every_refusal(clone: Clone) -> Patch:
    return {path: entry for branch in every_proposal(clone) for path, entry in branch.refusals().items()}


def tidy_proposals(clone: Clone, upstream: str) -> None:
    for branch in every_proposal(clone) if clone.head == upstream else ():
        branch.tidy()


def _delivery(commit: str, local: dict[str, Any]) -> Delivery:
    return Delivery(commit, _patch(local))


def _patch(saved: dict[str, Any]) -> dict[str, Entry | None]:
    return {path: Entry(*entry) if entry else None for path, entry in saved.items()}
