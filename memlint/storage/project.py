"""A project: its code, and the layers of memory that serve it. It finds them, and reads no note."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from memlint.errors import MemlintError
from memlint.files import read_file
from memlint.git.repository import Repository, discover
from memlint.hosts import HOSTS
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layer import Layer, ProjectOptions
from memlint.storage.settings import (
    LocalSettings,
    UserSettings,
    data_folder,
    known_data_folder,
    load_settings,
    load_user_settings,
    settings_file,
)


class Project:
    def __init__(self, main: Layer) -> None:
        self.main = main  # where its notes go: its own repository, a linked one, or the stores that were named
        self.checkout = main.checkout
        self.options = main.options

    @classmethod
    def here(cls, options: ProjectOptions | None = None) -> Project:
        """Return the project around a folder with its own memory, whatever it is linked to."""
        options = options or ProjectOptions()
        start = (options.folder or Path.cwd()).resolve()
        repository = discover(options.folder and start)
        return cls(Layer(repository.root if repository else _plain_root(start), repository, options))

    @classmethod
    def find(cls, options: ProjectOptions | None = None) -> Project:
        """Return the project around a folder with the memory that serves it: named, linked or its own."""
        project = cls.here(options)
        if stores := project.options.stores:
            return project._with_stores(
                [((project.options.folder or Path.cwd()) / store).resolve() for store in stores]
            )
        return project.with_its_memory()

    def at(self, folder: Path) -> ProjectOptions:
        """Return the options with which to find the project around another folder."""
        return self.options._replace(folder=folder, stores=())

    def with_its_memory(self) -> Project:
        """Return this project as its settings link it."""
        memory, scope, *_ = self.settings
        if self.settings.is_guest and (self.checkout.root / CONFIG_FILE).is_file():  # it has adopted memlint since
            return self
        return self.linked_to(Path(memory or self.checkout.root), scope) if memory or scope else self

    def linked_to(self, root: Path, scope: str | None) -> Project:
        """Return this project as it would be if it were linked to a memory repository."""
        if not root.is_dir():
            command = "setup" if root == self.personal_root else "link"
            raise MemlintError(f"the linked memory, {root}, is gone. Run `memlint {command}` with its new place.")
        repository = self.checkout.repository if root == self.checkout.root else _own_repository(root)
        return Project(Layer(root, repository, self.options, scope=scope, checkout=self.checkout))

    @property
    def is_linked(self) -> bool:
        """Whether another repository takes the place of its own stores."""
        return self.main.is_elsewhere and not self.main.stores

    @property
    def main_checkout(self) -> Path:
        """The folder that stands for the project in all its worktrees."""
        common = self.checkout.identity
        return common.parent if common.name == ".git" else self.checkout.root

    @property
    def settings_file(self) -> Path:
        return settings_file(self.checkout.root, self.checkout.repository)

    @cached_property
    def settings(self) -> LocalSettings:
        return load_settings(self.settings_file)

    @cached_property
    def data_folder(self) -> Path:
        # Hooks come by every project, and must leave no cache in one that memlint doesn't serve.
        return known_data_folder(self.main.cache) if self.main.state_folder.exists() else data_folder()

    @cached_property
    def user_settings(self) -> UserSettings:
        return load_user_settings(self.data_folder)

    @property
    def opt_out_file(self) -> Path:
        """The file that keeps a project which was uninstalled from joining by itself."""
        return self.settings_file.with_suffix(".left")

    @property
    def agents(self) -> list[str]:
        """The keys of the agents that it is wired to."""
        linked = self.settings.agents if self.settings_file.exists() else ()
        everywhere = self.user_settings.agents if self.user_settings.agents and not self.opt_out_file.exists() else ()
        return list(dict.fromkeys([*linked, *everywhere]))

    @property
    def may_join(self) -> bool:
        """Whether it is new to the user's set-up: a repository that is neither linked nor left out."""
        is_new = bool(self.user_settings.agents and self.checkout.repository) and not self.settings_file.exists()
        return is_new and self.is_for_work

    @property
    def is_for_work(self) -> bool:
        """Whether `setup` may serve it: it was not uninstalled, and is no home folder of the user's or a tool's."""
        root, own = self.main_checkout, (self.personal_root, self.data_folder, *(host.home for host in HOSTS.values()))
        is_a_home = Path.home().resolve().is_relative_to(root) or any(root.is_relative_to(f.resolve()) for f in own)
        return not (is_a_home or self.opt_out_file.exists())

    @property
    def has_new_remote(self) -> bool:
        """Whether `setup` serves it, and has yet to note its present remote."""
        from memlint.storage.personal_scope import noted_remote_file, remote_file

        repository = self.checkout.repository if self.user_settings.agents and self.settings_file.exists() else None
        remote = repository.main_remote() if repository and self.is_for_work else None
        return remote is not None and remote_file(remote)[0].encode() != read_file(noted_remote_file(self.checkout))

    @cached_property
    def worktrees(self) -> list[Path]:
        """Each checkout of it, the main one first."""
        repository = self.checkout.repository
        others = repository.worktrees() if repository and (repository.common_dir / "worktrees").is_dir() else ()
        return list(dict.fromkeys([self.main_checkout, *others]))

    @property
    def is_guest(self) -> bool:
        """Whether it is served only because of `setup`, so that nothing may be added to it unasked."""
        return self.settings.is_guest or self.may_join

    @property
    def personal_root(self) -> Path:
        return Path(self.user_settings.memory or self.data_folder.resolve() / "personal")

    @cached_property
    def personal(self) -> Layer:
        """The user's own repository, scoped to this project. It may not exist yet: the first write makes it."""
        from memlint.storage.personal_scope import personal_scope  # most users have no such store

        root = self.personal_root
        scope = personal_scope(self.checkout.repository, self.main_checkout, self.settings.scope, root)
        return Layer(root, _own_repository(root), self.options, scope=scope, checkout=self.checkout)

    @property
    def has_personal(self) -> bool:
        """Whether the personal store is one of its layers. Named stores stand alone."""
        return not self.main.stores and self.personal_root != self.main.root and self.personal_root.is_dir()

    @property
    def shared(self) -> list[Layer]:
        """Its shared layers. Named stores stand alone."""
        return [] if self.main.stores else [each for each in self.checkout.shared_layers if each.root != self.main.root]

    def _with_stores(self, stores: list[Path]) -> Project:
        if missing := next((store for store in stores if not store.is_dir()), None):
            raise MemlintError(f"--store {missing} is not a folder.")
        root, repository, first = self.checkout.root, self.checkout.repository, stores[0]
        is_inside = first.is_relative_to(root)
        is_nested = any((folder / ".git").exists() for folder in (first, *first.parents) if root in folder.parents)
        if is_nested or not (repository and is_inside):
            repository = discover(first)
            root = repository.root if repository else root if is_inside else first
        if stray := next((store for store in stores if not store.is_relative_to(root)), None):
            raise MemlintError(f"--store {stray} is outside {root}. Run memlint once for each repository.")
        folders = [store.relative_to(root).as_posix() if store != root else "" for store in stores]
        # Naming a store is no way around the project's scope.
        scope = self.settings.scope if root == Path(self.settings.memory or self.checkout.root) else None
        layer = Layer(root, repository, self.options, stores=folders, scope=scope, checkout=self.checkout)
        if not all(layer.sees(f"{folder}/") for folder in folders):
            raise MemlintError("--store names another scope than this project's. Run memlint in the memory repository.")
        return Project(layer)


def _own_repository(root: Path) -> Repository | None:
    """Return the repository that starts at a folder, and not one around it."""
    return discover(root) if (root / ".git").exists() else None


def _plain_root(start: Path) -> Path:
    """Return the root of a project outside git, which a config file or a link marks."""
    for folder in (start, *start.parents):
        if (folder / CONFIG_FILE).is_file() or settings_file(folder, None).exists():
            return folder
    return start
