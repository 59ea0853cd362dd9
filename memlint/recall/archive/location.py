"""Where each project's archive is kept."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.memory.settings import data_folder, folder_key

if TYPE_CHECKING:
    from memlint.memory.workspace import Workspace

DERIVED = "cache"  # in an archive's folder: all that can be built again from it
# In git's common directory, so that a project keeps its archive when its folder is moved.
_POINTER = "memlint-archive"


def project_home(workspace: Workspace) -> Path:
    """The folder that stands for a project in all its worktrees."""
    project = workspace.project
    if project.repository is None:
        return project.root
    common = project.repository.common_dir
    return common.parent if common.name == ".git" else common


def archive_folder(workspace: Workspace) -> Path:
    """It may not exist yet."""
    name = folder_key(project_home(workspace))
    if repository := workspace.project.repository:
        with suppress(FileNotFoundError):
            name = Path((repository.common_dir / _POINTER).read_text("utf-8", "surrogateescape")).name or name
    return _archives() / name


def make_archive_folder(workspace: Workspace) -> Path:
    folder = archive_folder(workspace)
    if not folder.is_dir():
        private_folder(private_folder(_archives()) / folder.name)
        (folder / ".gitignore").write_text("*\n")  # the home folder may be a repository
    if (repository := workspace.project.repository) and not (repository.common_dir / _POINTER).exists():
        with suppress(PermissionError):  # a read-only checkout is known by its path alone
            (repository.common_dir / _POINTER).write_text(folder.name, "utf-8", "surrogateescape")
    return folder


def every_archive_folder() -> list[Path]:
    return sorted(_archives().glob("*/"))


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(file: Path) -> Path:
    """Make it, if need be. SQLite gives a database's journal the same mode."""
    if not file.exists():
        private_folder(file.parent)
        file.touch(0o600)
    return file


def _archives() -> Path:
    return data_folder() / "archive"
