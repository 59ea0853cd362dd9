"""What a project may recall. Only a person's `--all` goes further."""

from __future__ import annotations

from pathlib import Path

from memlint.errors import MemlintError
from memlint.memory.workspace import Workspace
from memlint.recall.archive.location import archive_folder, every_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.user_data import own_workspaces


def every_workspace(workspace: Workspace) -> list[Workspace]:
    """Each memory repository that an indexed project has used, with all its scopes."""
    found = {_identity(own): own.unscoped() for own in own_workspaces(workspace)}
    for folder in archive_folders(workspace, everywhere=True):
        with open_archive(folder) as archive:
            root = archive.about.get("memory")
        try:
            other = (
                Workspace.here(Path(root), today=workspace.today, cached=workspace.cache.folder is not None)
                if root
                else workspace
            )
        except (MemlintError, OSError):
            continue  # the folder is gone, and only its sessions are left
        found.setdefault(_identity(other), other)
    return list(found.values())


def archive_folders(workspace: Workspace, everywhere: bool = False) -> list[Path]:
    return (
        every_archive_folder() if everywhere else [folder for folder in [archive_folder(workspace)] if folder.is_dir()]
    )


def shown_path(workspace: Workspace, path: str, root: Path) -> str:
    """As it is if the workspace is at `root`, and otherwise absolute."""
    return path if workspace.root == root else (workspace.root / path).as_posix()


def _identity(workspace: Workspace) -> Path:
    """The same for all of a repository's worktrees."""
    return workspace.repository.common_dir if workspace.repository else workspace.root
