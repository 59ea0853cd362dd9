"""One call from the host, with the memory that serves it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from memlint.files import within
from memlint.hosts import HOST
from memlint.hosts.events import HostEvent
from memlint.memory.view import View
from memlint.recall.journal import Session
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layer import Layer, ProjectOptions
from memlint.storage.project import Project
from memlint.storage.usage import Use, record_use

_PATIENCE = 2  # seconds. A first look at a long history takes more, and is left to `memlint check`


class Event:
    def __init__(self, sent: HostEvent, page: int = 1) -> None:
        self.sent = sent
        self.page = page  # of the instructions, which may take several answers
        self.project = _find_project(sent)
        self.view = View(self.project)
        self.written: list[Path] = []  # the files of memory that the tool was seen to write

    @cached_property
    def project_file(self) -> str | None:
        """What the tool reads or writes, from the project's root, if it is in the project."""
        return within(self.sent.tool.file, self.project.checkout.root) if self.sent.tool.file else None

    @cached_property
    def session(self) -> Session:
        return Session(self.project.checkout.state_folder, self.sent.session, self.sent.agent)

    def location(self, root: Path, path: str) -> str:
        """Return a path to a file of memory that works from where the agent is."""
        return path if self.sent.folder == root else (root / path).as_posix()

    def record_use(self, layer: Layer, use: Use, path: str = "", command: str = "") -> None:
        if not self.session.is_forgotten:
            record_use(layer, self.session.id, use, path, command)

    def is_ours(self) -> bool:
        """Return whether to answer. The plugin leaves alone projects with no memory, and those that `link` wired."""
        project = self.project
        if self.sent.is_from_plugin and HOST.settings.our_hooks(project.main_checkout):
            return False
        if project.settings_file.exists() or (project.main.root / CONFIG_FILE).is_file():
            return True
        # Outside git, looking for a store could mean walking a whole home folder.
        return project.main.repository is not None and bool(self.view.main.stores)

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
