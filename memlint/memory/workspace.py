"""The place where memory is kept: a repository or a plain folder, with its caches, seen through a scope."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memlint.errors import MemlintError
from memlint.git.repository import Repository, discover
from memlint.git.snapshot import Snapshot, folder_snapshot, worktree_snapshot
from memlint.memory.memory import Memory
from memlint.storage.cache import Cache
from memlint.storage.config import CONFIG_FILE
from memlint.storage.layout import SCOPES, scope_of
from memlint.storage.settings import LocalSettings, folder_key, load_settings, settings_file
from memlint.storage.tables import Progress

if TYPE_CHECKING:
    from memlint.storage.history import History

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
        scope: str | None = None,
        project: Workspace | None = None,
    ) -> None:
        self.root = root
        self.repository = repository
        self.stores = tuple(stores)  # folders that replace the ones that would be found
        self.today = today or date.today()
        self.scope = scope  # with one, every other scope is hidden
        self.project = project or self  # where the code is, and where the agent works
        self.progress: Progress | None = None
        self.cache = Cache(self.state_folder / "cache" if cached else None)

    @classmethod
    def here(cls, folder: Path | None = None, *, today: date | None = None, cached: bool = True) -> Workspace:
        """The project around `folder`, or around the current one, whatever it is linked to."""
        start = (folder or Path.cwd()).resolve()
        repository = discover(folder and start)
        return cls(repository.root if repository else _plain_root(start), repository, today=today, cached=cached)

    @classmethod
    def find(
        cls, folder: Path | None = None, *, stores: Iterable[Path] = (), today: date | None = None, cached: bool = True
    ) -> Workspace:
        """The memory that serves `folder`, or the current one: the named stores, a linked scope, or its own."""
        project = cls.here(folder, today=today, cached=cached)
        if named := [((folder or Path.cwd()) / store).resolve() for store in stores]:
            return project._with_stores(named)
        settings = project.settings
        if settings.memory is None and settings.scope is None:
            return project
        return project.linked_to(Path(settings.memory) if settings.memory else project.root, settings.scope)

    def linked_to(self, root: Path, scope: str | None) -> Workspace:
        """A memory repository, as this project sees it."""
        if root == self.root:
            return self._view(root, self.repository, (), scope)
        if not root.is_dir():
            raise MemlintError(f"the linked memory, {root}, is gone. Run `memlint link` with its new place.")
        return self._view(root, discover(root) if (root / ".git").exists() else None, (), scope)

    def unscoped(self) -> Workspace:
        """With every scope in sight. For a person's `--all`, and for work on the repository as a whole."""
        return self.project._view(self.root, self.repository, self.stores, None) if self.scope else self

    def sees(self, path: str) -> bool:
        return self.scope is None or scope_of(path) in (None, self.scope)

    @property
    def base(self) -> str:
        """The prefix under which this project's writes go."""
        return f"{SCOPES}/{self.scope}/" if self.scope else ""

    @cached_property
    def settings(self) -> LocalSettings:
        return load_settings(self.project.root, self.project.repository)

    @cached_property
    def state_folder(self) -> Path:
        """For caches and locks. All of a repository's worktrees share it."""
        if self.repository:
            return self.repository.common_dir / "memlint"
        import platformdirs

        return platformdirs.user_cache_path("memlint") / folder_key(self.root)

    @cached_property
    def worktree_cache(self) -> Cache:
        """For what follows HEAD, which each worktree has its own of."""
        if self.repository is None or self.cache.folder is None:
            return self.cache
        return Cache(self.repository.git_dir / "memlint" / "cache")

    @cached_property
    def history(self) -> History:
        """Of the whole repository: filter its paths with `sees`."""
        from memlint.storage.history import History

        return History(self.repository, self.worktree_cache, self.progress)

    def snapshot(self) -> Snapshot:
        """The files as they are on disk now, of every scope."""
        return worktree_snapshot(self.repository, self.stores) if self.repository else folder_snapshot(self.root)

    def memory(self, snapshot: Snapshot | None = None) -> Memory:
        return Memory(self, snapshot or self.snapshot(), self.today)

    def relative(self, path: str | Path) -> str:
        """A path that the user typed, as a path from the root."""
        # Output gives paths from the memory's root, so a linked project can type them that way too.
        is_printed = self.project is not self and not os.path.lexists(path)
        typed = Path(os.path.abspath(self.root / path if is_printed else path))
        is_linked_file = typed.is_symlink() and not typed.is_dir()
        location = typed.parent.resolve() / typed.name if is_linked_file else typed.resolve()
        if not location.is_relative_to(self.root):
            raise MemlintError(f"{path} is outside {self.root}.")
        return "" if location == self.root else location.relative_to(self.root).as_posix()

    def run(self, job: Callable[[Workspace], T]) -> T:
        """Run a job; and again without caches if one proves damaged, locked or unwritable."""
        try:
            return job(self)
        except sqlite3.Error as error:
            if self.cache.folder is None:
                raise
            if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                for workspace in (self, self.project):
                    workspace.cache.discard()
                    workspace.worktree_cache.discard()
        project = Workspace(self.project.root, self.project.repository, today=self.today, cached=False)
        return job(project._view(self.root, self.repository, self.stores, self.scope))

    def _view(self, root: Path, repository: Repository | None, stores: Iterable[str], scope: str | None) -> Workspace:
        cached, project = self.cache.folder is not None, None if root == self.root else self
        return Workspace(root, repository, stores=stores, today=self.today, cached=cached, scope=scope, project=project)

    def _with_stores(self, stores: list[Path]) -> Workspace:
        if missing := next((store for store in stores if not store.is_dir()), None):
            raise MemlintError(f"--store {missing} is not a folder.")
        root, repository, first = self.root, self.repository, stores[0]
        is_inside = first.is_relative_to(root)
        if not (repository and is_inside) or _is_own_repository(first, root):
            repository = discover(first)
            root = repository.root if repository else root if is_inside else first
        if stray := next((store for store in stores if not store.is_relative_to(root)), None):
            raise MemlintError(f"--store {stray} is outside {root}. Run memlint once for each repository.")
        folders = [store.relative_to(root).as_posix() if store != root else "" for store in stores]
        # Naming a store is no way around the project's scope.
        is_linked = root == Path(self.settings.memory or self.root)
        view = self._view(root, repository, folders, self.settings.scope if is_linked else None)
        if not all(view.sees(f"{folder}/") for folder in folders):
            raise MemlintError("--store names another scope than this project's. Run memlint in the memory repository.")
        return view


def _plain_root(start: Path) -> Path:
    """Outside git, a config file or a link marks the project's root."""
    for folder in (start, *start.parents):
        if (folder / CONFIG_FILE).is_file() or settings_file(folder, None).exists():
            return folder
    return start


def _is_own_repository(store: Path, root: Path) -> bool:
    """Whether a store is in a submodule, or in a repository nested in the one at `root`."""
    return any((folder / ".git").exists() for folder in (store, *store.parents) if root in folder.parents)
