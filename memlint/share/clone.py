"""The clone that is being synced, and what each step needs to know of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from memlint.errors import Refused
from memlint.git.commits import make_commit
from memlint.git.repository import Repository
from memlint.git.timed import TimedGit
from memlint.git.trailers import SESSION_TRAILER
from memlint.git.trees import Objects, Patch, Tree, difference, part, patched
from memlint.memory.workspace import Workspace
from memlint.notes.secrets import mask
from memlint.share.changes import describe_changes, summarize
from memlint.share.outcome import Changed
from memlint.share.paths import MemoryPaths
from memlint.storage.config import Config
from memlint.storage.transaction import writing

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Clone:
    def __init__(self, workspace: Workspace, timed_git: TimedGit, session: str | None, message: str | None) -> None:
        self.timed_git = timed_git
        self.repository: Repository = timed_git.repository
        self.state: Path = self.repository.git_dir / "memlint" / "sync"
        self.objects = Objects(self.repository, self.state / "scratch")
        self.branch = self.require_branch()
        self._workspace = workspace
        self._session = session
        self._message = message
        self.refresh()
        self.config: Config = self.workspace.memory().config

    def refresh(self) -> None:
        """After the branch moved."""
        self.head = self.repository.commit_id("HEAD")
        old = self._workspace
        repository, cached = self.repository._replace(head=self.head), old.cache.folder is not None
        self.workspace = Workspace(old.root, repository, stores=old.stores, today=old.today, cached=cached)
        self.workspace.progress = old.progress

    def require_branch(self) -> str:
        for name, command in _UNDER_WAY.items():
            if (self.repository.git_dir / name).exists():
                raise Refused(f"a {command} is under way. End it with `git {command} --continue` or `--abort` first.")
        if self.repository.run("ls-files", "--unmerged"):
            raise Refused("git has unresolved conflicts here. `git status` lists them; resolve them first.")
        if ref := self.repository.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1)).strip():
            return ref.removeprefix("refs/heads/")
        raise Refused("HEAD is detached. Run `git switch BRANCH` first.")

    def paths(self, *listings: Iterable[str]) -> MemoryPaths:
        return MemoryPaths(self.workspace, self.config, self.objects.tree(self.head), *listings)

    def uncommitted(self) -> Patch:
        """How the memory on disk differs from HEAD's."""
        head = self.objects.tree(self.head)
        with writing(self.workspace.state_folder):  # so that a change to several files is seen whole
            files = self.workspace.snapshot().files
            differing = {path for path, blob in files.items() if path not in head or head[path].id != blob}
            differing |= head.keys() - files.keys()
            paths = self.paths(path for path in differing if path.lower().endswith(".md"))
            changed = [path for path in differing if path in paths]
            disk = self.objects.from_disk([path for path in changed if path in files], head)
        return difference(part(head, changed), disk)

    def with_memory_of(self, base: Tree, other: Tree) -> Tree:
        """`base`, with the memory that `other` has."""
        paths = self.paths(base, other)
        return patched(base, {path: entry for path, entry in difference(base, other).items() if path in paths})

    def changes(self, old: Tree, new: Tree) -> list[Changed]:
        return describe_changes(self.objects, self.paths(old, new), old, new) if old != new else []

    def commit(self, tree: Tree, parents: Sequence[str | None], about: str | list[Changed]) -> str:
        """`about` is a subject, or the changes to make one from."""
        message = about if isinstance(about, str) else self._message or summarize(about)
        trailer = f"\n\n{SESSION_TRAILER}: {' '.join(self._session.split())}" if self._session else ""
        text = f"{mask(message.strip())}{trailer}\n"
        return make_commit(self.timed_git, self.objects, tree, list(filter(None, parents)), text)
