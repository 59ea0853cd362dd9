"""The clone that is being synced, and what each step needs to know of it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from memlint.errors import Refused
from memlint.git.branch import require_branch
from memlint.git.commits import make_commit
from memlint.git.log import messages
from memlint.git.repository import Repository
from memlint.git.snapshot import staged_changes
from memlint.git.timed import TimedGit
from memlint.git.trees import Objects, Patch, Tree, difference, part, patched
from memlint.hosts import HOST
from memlint.memory.memory import Memory
from memlint.memory.privacy import private_files
from memlint.memory.recording import ignored_markdown
from memlint.memory.view import View
from memlint.notes.links import LINK
from memlint.notes.secrets import mask
from memlint.rules.base import Severity
from memlint.share.changes import describe_changes, in_each_style, summarize
from memlint.share.outcome import NOT_SYNCED, Changed, Held
from memlint.share.paths import MemoryPaths, also_memory
from memlint.storage.config import Config
from memlint.storage.layer import Layer
from memlint.storage.transaction import writing

_CLUTTER = r"(?:^|/)\.|(?:~|\.(?:md|bak|tmp|swp|orig|pyc)|Thumbs\.db)$"


def _travels(path: str, paths: MemoryPaths, memory: Memory) -> bool:
    """Return whether to share a file on disk. What merely lies among the notes may be anything, such as a key."""
    if not paths.is_attachment(path) or paths.is_usual_attachment(path) or paths.role(path):
        return path in paths
    is_linked = any(path in targets for targets in memory.graph.targets.values())
    return is_linked or path in memory.config.files or path not in memory.snapshot.files


def _ignored_targets(memory: Memory) -> set[str]:
    """Return the files that git ignores, and that instructions import or a note links to in its store."""
    links = (edge for edge in memory.graph.missing() if edge.link.kind == LINK)
    linked = (path for source, link, _ in links for path in memory.graph.candidates(source, link.target))
    wanted = {*filter(memory.layout.is_in_store, linked), *(target for *_, target in memory.host.dead_imports())}
    return memory.ignored(path for path in wanted if (memory.layer.root / path).is_file())


class Clone:
    def __init__(self, view: View, timed_git: TimedGit, session: str | None, message: str | None) -> None:
        self.timed_git = timed_git
        self.repository: Repository = timed_git.repository
        self.state: Path = view.layer.worktree_folder / "sync"
        self.objects = Objects(self.repository, self.state / "scratch")
        self.view = view
        self.code = view.layer.checkout  # of the project that the notes are about
        self.flag_to_propose = "--shared" if view.layer.shared_as else "--propose"
        self._session = session
        self._message = message
        self.refresh()
        memory = self.last_read = Memory(self.layer)
        self.config: Config = memory.config
        self._also = also_memory(memory)

    @cached_property
    def branch(self) -> str:
        return require_branch(self.repository)

    def refresh(self) -> None:
        """Read HEAD again, after the branch moved."""
        self.head = self.repository.commit_id("HEAD")
        old = self.view.layer
        self.layer: Layer = Layer(old.root, self.repository._replace(head=self.head), old.options, stores=old.stores)
        self.view = self.view.with_main(self.layer)

    def paths(self, *listings: Iterable[str]) -> MemoryPaths:
        return MemoryPaths(self.layer, self.config, self.objects.tree(self.head), *listings, also=self._also)

    def memory_at(self, tree: Tree) -> Memory:
        return self.view.read(self.layer, self.objects.snapshot(self.objects.write(tree)))

    def on_disk(self) -> Tree:
        """Return HEAD's files, with the memory as it is on disk."""
        return patched(self.objects.tree(self.head), self.uncommitted())

    def staged(self) -> set[str]:
        """Return the paths that git's index changes, with both names of a rename."""
        changes = staged_changes(self.repository, self.head)
        return {path for change in changes for path in (change.path, change.old_path)}

    def read_disk(self) -> Memory:
        self.last_read = Memory(self.layer, config=self.config)
        return self.last_read

    def uncommitted(self) -> Patch:
        """Return how the memory on disk differs from HEAD's."""
        with writing(self.layer.state_folder):  # so that a change to several files is seen whole
            return self.uncommitted_in(self.read_disk())

    def uncommitted_in(self, memory: Memory) -> Patch:
        head, files = self.objects.tree(self.head), memory.snapshot.files
        differing = {path for path, blob in files.items() if path not in head or head[path].id != blob}
        differing |= head.keys() - files.keys()
        paths = self.paths(path for path in differing if path.lower().endswith(".md"))
        changed = [path for path in differing if _travels(path, paths, memory)]
        disk = self.objects.from_disk([path for path in changed if path in files], head)
        return difference(part(head, changed), disk)

    def left_out(self, memory: Memory) -> list[Held]:
        """Return what is part of the memory on disk, or lies among it, and has changes that no sync would carry."""
        on_disk = ignored_markdown(memory)
        paths = self.paths(on_disk, (change.path for change in memory.pending))
        ignored = [path for path in on_disk if path in paths and not self.config.excludes(path)]
        ignored += sorted(_ignored_targets(memory).difference(ignored))
        others = [
            path
            for path, *_ in memory.pending
            if (path in memory.other_files and not re.search(_CLUTTER, path)) or memory.host.importers.get(path)
            if not (_travels(path, paths, memory) or path in private_files(memory))
        ]
        unlinked, code = (
            "No note links to it. Link to it, or commit it with git.",
            "It is code, so it is yours to commit.",
        )
        return [
            *(Held(path, NOT_SYNCED, "Git ignores it.", Severity.INFO) for path in ignored),
            *(Held(path, NOT_SYNCED, unlinked if path in paths else code, Severity.INFO) for path in others),
        ]

    def with_memory_of(self, base: Tree, other: Tree) -> Tree:
        """Return `base` with the memory that `other` has."""
        paths = self.paths(base, other)
        return patched(base, {path: entry for path, entry in difference(base, other).items() if path in paths})

    def changes(self, old: Tree, new: Tree) -> list[Changed]:
        return describe_changes(self.objects, self.paths(old, new), old, new) if old != new else []

    def commit(self, tree: Tree, parents: Sequence[str | None], about: str | list[Changed]) -> str:
        """Make a commit and return its id. `about` is a subject, or the changes to make one from."""
        if self._message and not isinstance(about, str):
            wordings = [self._message]
        else:
            last = messages(self.repository, [self.head])[self.head] if self.head else ""
            wordings = in_each_style(about if isinstance(about, str) else summarize(about), last)
        trailer = f"\n\n{HOST.session_trailer}: {' '.join(self._session.split())}" if self._session else ""
        refusals = []
        for wording in wordings:
            try:
                return make_commit(
                    self.timed_git,
                    self.objects,
                    tree,
                    list(filter(None, parents)),
                    f"{mask(wording.strip())}{trailer}\n",
                )
            except Refused as refusal:
                refusals.append(refusal)
        raise refusals[0]
