"""One call from the host, with the memory that serves it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from memlint.files import inside
from memlint.hosts import HOST
from memlint.hosts.base import Host
from memlint.hosts.events import ALL_PAGES, HostEvent
from memlint.memory.view import View
from memlint.recall.journal import Session
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layer import Layer, ProjectOptions
from memlint.storage.project import Project
from memlint.storage.usage import Use, record_use
from memlint.storage.watching import Watch

_PATIENCE = 2  # seconds. A first look at a long history takes more, and is left to `memlint check`


class Event:
    def __init__(self, host: Host, sent: HostEvent, page: int = 1) -> None:
        self.host = host
        self.sent = sent
        self.page = page  # of the instructions, which may take several answers
        self.project = _find_project(sent)
        self.view = View(self.project)
        self.written: list[Path] = []  # the files of memory that the tool was seen to write

    @cached_property
    def project_files(self) -> list[str]:
        """What the tool reads or writes in the project, from its root."""
        return inside(self.project.checkout.root, self.sent.tool.files)

    @property
    def room(self) -> int:
        return self.host.hooks.room(self.sent)

    @cached_property
    def synced(self) -> dict[Layer, bool]:
        """The layers that hooks commit, each with whether it is also kept in step with its remote."""
        project, chosen = self.project, self.project.user_settings
        if project.settings.sync:
            return dict.fromkeys(self.view.own_layers, True)
        return {layer: chosen.sync for layer in self.view.own_layers if str(layer.root) == chosen.memory}

    @cached_property
    def session(self) -> Session:
        return Session(self.project.checkout.state_folder, self.sent.session, self.sent.agent)

    def location(self, root: Path, path: str) -> str:
        """Return a path to a file of memory that works from where the agent is."""
        return path if self.sent.folder == root else (root / path).as_posix()

    def record_use(self, layer: Layer, use: Use, path: str = "", command: str = "") -> None:
        if not self.session.is_forgotten:
            record_use(layer, self.session.id, use, path, command)

    def should_answer(self) -> bool:
        """Return whether this call is the one to answer. Hooks in the user's settings are called in every project."""
        project, sent = self.project, self.sent
        if (self.page > 1 and self.room >= ALL_PAGES) or project.opt_out_file.exists():
            return False
        if self.host is not HOST:
            return (self.host.key in project.agents) != sent.is_borrowed
        return not (sent.is_from_plugin and HOST.settings.calls_memlint(project.main_checkout))

    @cached_property
    def watched(self) -> Watch:
        """The places of all the memory that the agent may write to. There are none until some was found."""
        return Watch(self.project.checkout.worktree_folder / "watched", self.view.stamps)

    def has_memory(self) -> bool:
        project = self.project
        if project.settings_file.exists() or (project.main.root / CONFIG_FILE).is_file():
            return True
        # Outside git, looking for a store could mean walking a whole home folder.
        return project.main.repository is not None and (not self.watched.has_changed or bool(self.view.main.stores))

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Run a step whose failure is logged, and doesn't cost the agent the rest of the answer."""
        try:
            yield
        except Exception as error:
            from memlint.setup.hook_log import log_failure

            log_failure(self.project.checkout.root, self.sent.name, error)


def _find_project(sent: HostEvent) -> Project:
    """Return the project that the agent started in, or the worktree of it that it has moved into."""
    project = Project.find(ProjectOptions(sent.launch_folder, reader="owner", parallel=True, patience=_PATIENCE))
    has_moved = sent.folder != sent.launch_folder and sent.folder.is_dir()
    if has_moved and (here := Project.here(project.at(sent.folder))).main.identity == project.checkout.identity:
        return here.with_its_memory()
    return project
