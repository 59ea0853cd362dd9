"""One call from the host, with the memory that serves it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from memlint.agent.hooks.session import Session
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.storage.config import CONFIG_FILE
from memlint.storage.settings import settings_file

Json = dict[str, Any]
EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")


class Event:
    def __init__(self, payload: Json, workspace: Workspace, page: int = 1) -> None:
        self.name: str = payload["hook_event_name"]
        self.payload = payload
        self.workspace = workspace
        self.page = page  # of the instructions, which may take several answers

    def text(self, field: str) -> str:
        """Fields come and go between the host's versions."""
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    def argument(self, *names: str) -> str:
        """The first of these that the tool was given."""
        given = self.payload.get("tool_input") or {}
        return next((given[name] for name in names if isinstance(given.get(name), str)), "")

    @cached_property
    def file(self) -> Path | None:
        """What the tool reads or writes."""
        path = self.argument("file_path", "notebook_path")
        return Path(self.text("cwd"), path).resolve() if path else None

    @cached_property
    def project_file(self) -> str | None:
        """The same from the project's root, if it is in the project."""
        return within(self.file, self.workspace.project.root) if self.file else None

    @cached_property
    def memory(self) -> Memory:
        return self.workspace.memory()

    @cached_property
    def session(self) -> Session:
        return Session(self.workspace.project.state_folder, self.text("session_id"), self.text("agent_id"))

    def is_ours(self) -> bool:
        """The plugin is called in every project. It leaves alone those with no memory, and those that `link` wired."""
        workspace = self.workspace
        if "CLAUDE_PLUGIN_ROOT" in os.environ:
            from memlint.hosts.claude.settings import local_settings, our_hooks

            if our_hooks(local_settings(workspace)):
                return False
        is_linked = settings_file(workspace.project.root, workspace.project.repository).exists()
        if is_linked or (workspace.root / CONFIG_FILE).is_file():
            return True
        # Outside git, looking for a store could mean walking a whole home folder.
        return workspace.repository is not None and bool(self.memory.stores)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """A step whose failure is logged, and doesn't cost the agent the rest of the answer."""
        try:
            yield
        except Exception as error:
            from memlint.setup.hook_log import log_failure

            log_failure(self.workspace.project.root, self.name, error)


def find_workspace(payload: Json) -> Workspace:
    """The agent may move into a worktree of its project. Anywhere else, it keeps the memory that it started with."""
    here = Path(payload.get("cwd") or os.getcwd())
    launch = Path(os.environ.get("CLAUDE_PROJECT_DIR") or here)
    workspace = Workspace.find(launch)
    if here != launch and here.is_dir() and (repository := workspace.project.repository):
        other = Workspace.here(here)
        if other.repository and other.repository.common_dir == repository.common_dir and other.root != repository.root:
            return Workspace.find(here)
    return workspace


def within(file: Path, root: Path) -> str | None:
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else None
