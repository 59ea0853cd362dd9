"""The branch on which a clone proposes its memory, and what it remembers of earlier proposals."""

import uuid
from typing import Any, NamedTuple
from urllib.parse import quote

from memlint.files import read_json, write_json
from memlint.git.log import commits_between, common_ancestor, written_in
from memlint.git.remote import Remote
from memlint.git.trees import Entry, Patch, Tree, difference
from memlint.git.urls import parse_url
from memlint.notes.words import slugify
from memlint.share.clone import Clone
from memlint.share.merging import merge_trees


class Delivery(NamedTuple):
    commit: str  # that reached the remote; once settled, the upstream commit that has it
    local: Patch  # the files that it was made from


class ProposalBranch:
    """One for each worktree and upstream branch. It only ever grows, so no push is forced."""

    def __init__(self, clone: Clone, remote: Remote) -> None:
        self._clone = clone
        self._file = clone.state / f"proposal-{quote(remote.branch, safe='')}.json"
        saved = read_json(self._file)
        self.name: str = saved.get("name") or _new_name(clone)
        self._own_trees: dict[str, str] = saved.get("trees", {})  # by commit: its tree without reviewers' edits
        self._offered: list[list[str]] = saved.get("offered", [])  # path, id as proposed, and the local mode and id
        self.delivery = _delivery(*saved["delivery"]) if saved.get("delivery") else None
        self._settled = [_delivery(*row) for row in saved.get("settled", [])]

    @property
    def is_open(self) -> bool:
        return bool(self._offered)

    def accepted(self, base: str | None, upstream: str, ours: Tree) -> Patch:
        """Return the local versions that upstream has taken since `base`.

        A squash leaves no ancestry to tell that by.
        """
        repository, old = self._clone.repository, self._clone.objects.tree(base)
        changed = difference(old, ours)
        incoming = commits_between(repository, [base] if base else [], upstream) if changed else []
        taken = {(path, blob) for _, path, blob in written_in(repository, incoming)} if incoming else set()
        offered = {path: Entry(*local) for path, blob, *local in self._offered if (path, blob) in taken}
        identical = {path: entry for path, entry in changed.items() if entry and (path, entry.id) in taken}
        reviewed = {
            path: entry for commit, local in self._settled if commit in incoming for path, entry in local.items()
        }
        # A copy that the user has since discarded is no request to remove the note.
        return {path: entry for path, entry in {**offered, **reviewed, **identical}.items() if path in changed}

    def next_tree(self, tip: str | None, upstream: str, own: Tree) -> Tree:
        """Return what the branch should hold: `own`, and whatever reviewers changed on it."""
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

    def parents(self, tip: str | None, upstream: str) -> list[str]:
        fork = common_ancestor(self._clone.repository, tip, upstream)
        return [upstream] if tip is None or fork == tip else [tip] if fork == upstream else [tip, upstream]

    def record(self, commit: str, own: Tree, local: Patch) -> None:
        """Remember a commit before it is pushed, after which there may be no chance."""
        proposed = self._clone.objects.tree(commit)
        self._own_trees[commit] = self._clone.objects.write(own)
        rows = [[path, proposed[path].id, *entry] for path, entry in local.items() if entry and path in proposed]
        self._offered = [*(row for row in self._offered if row not in rows), *rows]
        self._save()

    def delivered(self, commit: str, local: Patch) -> None:
        """Remember that a commit was pushed: only what reviewers could see can have been dealt with."""
        self.delivery = Delivery(commit, local)
        self._save()

    def settle(self, upstream: str) -> None:
        """Remember that the delivery was merged, as of `upstream`."""
        if self.delivery:
            self._settled.append(self.delivery._replace(commit=upstream))
            self.delivery = None
            self._save()

    def close(self) -> None:
        """Forget the proposal, once upstream has it all and this clone has upstream."""
        if self._own_trees:
            self._own_trees, self._offered, self.delivery, self._settled = {}, [], None, []
            self._save()

    def abandon(self) -> None:
        """Forget the branch too, so that the next proposal starts a new one."""
        self._file.unlink(missing_ok=True)

    def _save(self) -> None:
        state = {"name": self.name, "trees": self._own_trees, "offered": self._offered}
        write_json(self._file, {**state, "delivery": self.delivery, "settled": self._settled})


def _delivery(commit: str, local: dict[str, Any]) -> Delivery:
    return Delivery(commit, {path: Entry(*entry) if entry else None for path, entry in local.items()})


def request_url(remote_url: str, base: str, branch: str) -> str | None:
    """Return the page that opens a pull request, on a host that memlint knows."""
    url = parse_url(remote_url)
    if "github" in url.host:
        return f"https://{url.host}/{url.repository}/compare/{quote(base)}...{quote(branch)}?expand=1"
    query = f"merge_request%5Bsource_branch%5D={quote(branch)}&merge_request%5Btarget_branch%5D={quote(base)}"
    return f"https://{url.host}/{url.repository}/-/merge_requests/new?{query}" if "gitlab" in url.host else None


def _new_name(clone: Clone) -> str:
    return f"memlint/{slugify(clone.repository.config('user.name') or '', 30) or 'memory'}-{uuid.uuid4().hex[:6]}"
