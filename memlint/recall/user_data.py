"""The user's data folder, for commands that must start quickly."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.storage.settings import data_folder

if TYPE_CHECKING:
    from memlint.memory.workspace import Workspace

_VARIABLES = ("HOME", "XDG_DATA_HOME", "USERPROFILE", "LOCALAPPDATA")


def known_data_folder(workspace: Workspace) -> Path:
    """Working it out takes a slow import, so it is kept for as long as the variables that decide it stay."""
    environment = ascii([os.environ.get(name) for name in _VARIABLES])
    return Path(workspace.cache.remember("data folder", environment, lambda: str(data_folder())))


def own_workspaces(workspace: Workspace) -> list[Workspace]:
    """Its memory, and its scope of the personal store if there is one."""
    if not (known_data_folder(workspace) / "personal").is_dir():
        return [workspace]
    from memlint.memory.personal import personal_workspace

    personal = personal_workspace(workspace)
    return [workspace] if personal.root == workspace.root else [workspace, personal]
