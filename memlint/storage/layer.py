"""One place where memory is kept: a repository or a plain folder, with its caches, seen through a scope."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from zlib import crc32

from memlint.errors import MemlintError
from memlint.git.repository import Repository, discover
from memlint.git.snapshot import Snapshot, folder_snapshot, start_worktree_snapshot
from memlint.progress import Progress, timed
from memlint.storage.cache import Cache
from memlint.storage.layout import NO_SCOPE, scope_of, scope_prefix
from memlint.storage.settings import data_folder, folder_key, load_settings, settings_file
from memlint.storage.stand_in import place_for_writers

if TYPE_CHECKING:
    from memlint.storage.history import History
    from memlint.storage.local_history import LocalHistory


class ProjectOptions(NamedTuple):
    """Which project is meant, and how to read it."""

    folder: Path | None = None  # anywhere in the project; by default, the current one. Relative paths start here
    stores: Sequence[Path] = ()  # folders of notes, in place of those that would be found
    today: date | None = None  # the day on which ages are judged
    reader: Literal["owner", "others"] | None = None  # others see nothing private. By default "others" in CI
    cached: bool = True
    parallel: bool = False  # read large stores on all cores. Your program then needs a `__main__` guard
    progress: Progress | None = None  # called with what is being done, how much of it is, and the total
    patience: float | None = None  # seconds after which claims that are not yet judged count as unknown
    on_withheld: Callable[[], None] | None = None  # called when something is kept from other readers

    @property
    def is_public(self) -> bool:
        """Whether others may read the result, as they can a CI log."""
        reader = self.reader or os.environ.get("MEMLINT_READER", "").lower()
        if reader not in ("", "owner", "others"):
            raise MemlintError(f'MEMLINT_READER must be "owner" or "others", not {reader!r}.')
        return reader == "others" if reader else os.environ.get("CI", "").lower() not in ("", "0", "false")


class Layer:
    def __init__(
        self,
        root: Path,
        repository: Repository | None,
        options: ProjectOptions,
        *,
        stores: Iterable[str] = (),
        scope: str | None = None,
        checkout: "Layer | None" = None,
        only_instructions: bool = False,
        shared_as: str = "",
    ) -> None:
        self.root = root
        self.repository = repository
        self.options = options
        self.today = options.today or date.today()
        self.stores = tuple(stores)  # folders that replace the ones that would be found
        self.scope = scope  # with one, every other scope is hidden
        self.checkout = checkout if checkout and checkout.root != root else self  # where the code is
        self.only_instructions = only_instructions  # a linked repository has taken the place of its stores
        self.shared_as = shared_as  # its name, if it is a shared layer
        self._listing: Callable[[], Snapshot] | None = None
        self.cache = Cache(self._cache_folder() if options.cached else None)

    @property
    def is_elsewhere(self) -> bool:
        """Whether it is in another repository than the code."""
        return self.checkout is not self

    @property
    def identity(self) -> Path:
        """The same for all of a repository's worktrees."""
        return self.repository.common_dir if self.repository else self.root

    @property
    def view_id(self) -> str:
        """Names the part that is in sight, for a cache that must hold nothing of the rest."""
        return f"{crc32(ascii((self.scope, self.stores, self.only_instructions)).encode()):08x}"

    @property
    def base(self) -> str:
        """The prefix under which this project's writes go."""
        return scope_prefix(self.scope)

    def sees(self, path: str) -> bool:
        return self.scope is None or scope_of(path) in (None, self.scope)

    def sees_all_of(self, commit: str) -> bool:
        """Return whether a commit stays out of other scopes, of which its subject might otherwise speak."""
        return not self.scope or all(self.sees(change.path) for change in self.history.changes_in([commit])[commit])

    def with_scope(self, scope: str | None) -> "Layer":
        """Return the same place through another scope or, with None, with every scope in sight."""
        if scope == self.scope:
            return self
        place, name = (self.root, self.repository, self.options), self.shared_as
        return Layer(*place, stores=self.stores, scope=scope, checkout=self.checkout, shared_as=name)

    @cached_property
    def shared_layers(self) -> list["Layer"]:
        """The shared repositories that this checkout is linked to. `status` tells of one that is gone."""
        links = load_settings(settings_file(self.root, self.repository)).shared
        return [
            Layer(root, discover(root), self.options, scope=link.scope or NO_SCOPE, checkout=self, shared_as=link.name)
            for link in links
            if ((root := Path(link.root)) / ".git").exists()
        ]

    def reread_shared_layers(self) -> None:
        """Find them anew at the next use, since their HEADs have moved."""
        vars(self).pop("shared_layers", None)

    def require_git(self, what: str) -> Repository:
        if self.repository is None:
            raise MemlintError(f"{what} needs git, and {self.root} is not in a repository. Run `memlint init`.")
        return self.repository

    @cached_property
    def state_folder(self) -> Path:
        """For locks, journals and the hooks' sessions. It is no cache, and all worktrees share it."""
        if self.repository:
            return self.repository.common_dir / "memlint"
        return data_folder() / "folders" / folder_key(self.root)

    @cached_property
    def writers_folder(self) -> Path:
        """The state folder or, where that is read-only, a stand-in."""
        return place_for_writers(self.state_folder)

    @property
    def worktree_folder(self) -> Path:
        """For state that follows HEAD, which each worktree has its own of."""
        return self.repository.git_dir / "memlint" if self.repository else self.state_folder

    @cached_property
    def worktree_cache(self) -> Cache:
        has_its_own = self.options.cached and self.worktree_folder != self.state_folder
        return Cache(self.worktree_folder / "cache") if has_its_own else self.cache

    @cached_property
    def history(self) -> "History":
        """Of the whole repository: filter its paths with `sees`."""
        from memlint.storage.history import History

        return History(self.repository, self.worktree_cache, self.options.progress)

    @cached_property
    def local_history(self) -> "LocalHistory":
        from memlint.storage.local_history import LocalHistory

        worktree = "" if self.worktree_folder == self.state_folder else self.worktree_folder.parent.name
        return LocalHistory(self.state_folder, worktree, self.scope, self.sees)

    def start_snapshot(self) -> None:
        """Let git list the files for the next `snapshot`, while other work goes on."""
        if self.repository and not self._listing:
            self._listing = start_worktree_snapshot(self.repository, self.stores)

    def snapshot(self) -> Snapshot:
        """Return the files as they are on disk now, of every scope."""
        with timed("snapshot"):
            self.start_snapshot()
            finish, self._listing = self._listing, None
            return finish() if finish else folder_snapshot(self.root)

    def relative(self, path: str | Path) -> str:
        """Return a path that the user typed as a path from the root. Raises MemlintError if it is outside."""
        typed = (self.options.folder or Path.cwd()) / path
        # Output gives paths from the memory's root, so a linked project can type them that way too.
        typed = Path(os.path.abspath(self.root / path if self.is_elsewhere and not os.path.lexists(typed) else typed))
        is_linked_file = typed.is_symlink() and not typed.is_dir()
        location = typed.parent.resolve() / typed.name if is_linked_file else typed.resolve()
        if not location.is_relative_to(self.root):
            raise MemlintError(f"{path} is outside {self.root}.")
        return "" if location == self.root else location.relative_to(self.root).as_posix()

    def spellings(self, typed: str) -> list[str]:
        """Return the paths that a user may mean by a note's name or path, the likeliest first."""
        with suppress(MemlintError):
            return [path := self.relative(typed), f"{path}.md", typed]
        return [typed]

    def _cache_folder(self) -> Path:
        if self.repository:
            return self.state_folder / "cache"
        import platformdirs

        return platformdirs.user_cache_path("memlint") / folder_key(self.root) / "cache"
