"""The clone that is being synced, and what each step needs to know of it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from memlint.git.branch import require_branch
from memlint.git.commits import make_commit
from memlint.git.repository import Repository
from memlint.git.timed import TimedGit
from memlint.git.trees import Objects, Patch, Tree, difference, part, patched
from memlint.hosts import HOST
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.secrets import mask
from memlint.share.changes import describe_changes, summarize
from memlint.share.outcome import Changed
from memlint.share.paths import MemoryPaths
from memlint.storage.config import Config
from memlint.storage.layer import Layer
from memlint.storage.transaction import writing


class Clone:
    def __init__(self, view: View, timed_git: TimedGit, session: str | None, message: str | None) -> None:
        self.timed_git = timed_git
        self.repository: Repository = timed_git.repository
        self.state: Path = view.layer.worktree_folder / "sync"
        self.objects = Objects(self.repository, self.state / "scratch")
        self.branch = require_branch(self.repository)
        self.view = view
        self._session = session
        self._message = message
        self.refresh()
        self.config: Config = Memory(self.layer).config

    def refresh(self) -> None:
        """Read HEAD again, after the branch moved."""
        self.head = self.repository.commit_id("HEAD")
        old = self.view.layer
        self.layer: Layer = Layer(old.root, self.repository._replace(head=self.head), old.options, stores=old.stores)
        self.view = self.view.with_main(self.layer)

    def paths(self, *listings: Iterable[str]) -> MemoryPaths:
        return MemoryPaths(self.layer, self.config, self.objects.tree(self.head), *listings)

    def uncommitted(self) -> Patch:
        """Return how the memory on disk differs from HEAD's."""
        head = self.objects.tree(self.head)
        with writing(self.layer.state_folder):  # so that a change to several files is seen whole
            files = self.layer.snapshot().files
            differing = {path for path, blob in files.items() if path not in head or head[path].id != blob}
            differing |= head.keys() - files.keys()
            paths = self.paths(path for path in differing if path.lower().endswith(".md"))
            changed = [path for path in differing if path in paths]
            disk = self.objects.from_disk([path for path in changed if path in files], head)
        return difference(part(head, changed), disk)

    def with_memory_of(self, base: Tree, other: Tree) -> Tree:
        """Return `base` with the memory that `other` has."""
        paths = self.paths(base, other)
        return patched(base, {path: entry for path, entry in difference(base, other).items() if path in paths})

    def changes(self, old: Tree, new: Tree) -> list[Changed]:
        return describe_changes(self.objects, self.paths(old, new), old, new) if old != new else []

    def commit(self, tree: Tree, parents: Sequence[str | None], about: str | list[Changed]) -> str:
        """Make a commit and return its id. `about` is a subject, or the changes to make one from."""
        message = about if isinstance(about, str) else self._message or summarize(about)
        trailer = f"\n\n{HOST.session_trailer}: {' '.join(self._session.split())}" if self._session else ""
        text = f"{mask(message.strip())}{trailer}\n"
        return make_commit(self.timed_git, self.objects, tree, list(filter(None, parents)), text)
