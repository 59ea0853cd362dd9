"""The place where memlint was started: a repository or a plain folder, with its caches."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from zlib import crc32

from memlint.errors import MemlintError
from memlint.git.repository import Repository, discover
from memlint.git.snapshot import Snapshot, folder_snapshot, worktree_snapshot
from memlint.memory.cache import Cache
from memlint.memory.config import CONFIG_FILE
from memlint.memory.memory import Memory
from memlint.memory.tables import Progress

if TYPE_CHECKING:
    from memlint.memory.history import History

T = TypeVar("T")


class Workspace:
    def __init__(
        self,
        root: Path,
        repository: Repository | None,
        *,
        stores: Iterable[str] = (),
        today: date | None = None,
        cached: bool = True,
    ) -> None:
        self.root = root
        self.repository = repository
        self.stores = tuple(stores)  # folders that replace the ones that would be found
        self.today = today or date.today()
        self.progress: Progress | None = None
        self.cache = Cache(self.state_folder / "cache" if cached else None)

    @classmethod
    def find(
        cls, folder: Path | None = None, *, stores: Iterable[Path] = (), today: date | None = None, cached: bool = True
    ) -> Workspace:
        """The workspace around `folder`, or around the current one. A store elsewhere leads there."""
        start = (folder or Path.cwd()).resolve()
        named = [(start / store).resolve() for store in stores]
        for store in named:
            if not store.is_dir():
                raise MemlintError(f"--store {store} is not a folder.")
        repository = discover(folder and start)
        root = repository.root if repository else _plain_root(start)
        if named and not (repository and named[0].is_relative_to(root) and not _is_own_repository(named[0], root)):
            repository = discover(named[0])
            root = repository.root if repository else root if named[0].is_relative_to(root) else named[0]
        if stray := next((store for store in named if not store.is_relative_to(root)), None):
            raise MemlintError(f"--store {stray} is outside {root}. Run memlint once for each repository.")
        folders = [store.relative_to(root).as_posix() if store != root else "" for store in named]
        return cls(root, repository, stores=folders, today=today, cached=cached)

    @cached_property
    def state_folder(self) -> Path:
        """For caches and locks. All of a repository's worktrees share it."""
        if self.repository:
            return self.repository.common_dir / "memlint"
        import platformdirs

        return platformdirs.user_cache_path("memlint") / f"{self.root.name}-{crc32(os.fsencode(self.root)):08x}"

    @cached_property
    def worktree_cache(self) -> Cache:
        """For what follows HEAD, which each worktree has its own of."""
        if self.repository is None or self.cache.folder is None:
            return self.cache
        return Cache(self.repository.git_dir / "memlint" / "cache")

    @cached_property
    def history(self) -> History:
        from memlint.memory.history import History

        return History(self.repository, self.worktree_cache)

    def snapshot(self) -> Snapshot:
        """The files as they are on disk now."""
        return worktree_snapshot(self.repository, self.stores) if self.repository else folder_snapshot(self.root)

    def memory(self, snapshot: Snapshot | None = None) -> Memory:
        return Memory(self, snapshot or self.snapshot(), self.today)

    def relative(self, path: str | Path) -> str:
        """A path that the user typed, as a path from the root."""
        typed = Path(os.path.abspath(path))
        location = typed.parent.resolve() / typed.name if typed.is_symlink() and not typed.is_dir() else typed.resolve()
        if not location.is_relative_to(self.root):
            raise MemlintError(f"{path} is outside {self.root}.")
        return "" if location == self.root else location.relative_to(self.root).as_posix()

    def run(self, job: Callable[[Workspace], T]) -> T:
        """Run a job; and again without the cache if that proves damaged, locked or unwritable."""
        try:
            return job(self)
        except sqlite3.Error as error:
            if self.cache.folder is None:
                raise
            if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                self.cache.discard()
                self.worktree_cache.discard()
            return job(Workspace(self.root, self.repository, stores=self.stores, today=self.today, cached=False))


def _plain_root(start: Path) -> Path:
    return next((folder for folder in (start, *start.parents) if (folder / CONFIG_FILE).is_file()), start)


def _is_own_repository(store: Path, root: Path) -> bool:
    """Whether a store is in a submodule, or in a repository nested in the one at `root`."""
    return any((folder / ".git").exists() for folder in (store, *store.parents) if root in folder.parents)
