"""Reading Claude Code's settings for a project. Hooks do it too, so nothing slow is imported."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace

Json = dict[str, Any]

LOCAL_SETTINGS = ".claude/settings.local.json"
AUTO_MEMORY = "autoMemoryDirectory"
MERGED_KEYS = ("hooks", "enabledPlugins", "permissions")
_OUR_COMMAND = r"(?:.* -m )?memlint hook(?: \d)?"


def main_checkout(workspace: Workspace) -> Path:
    """The host takes local settings from here, in every worktree and subfolder."""
    project = workspace.project
    common = project.repository.common_dir if project.repository else None
    return common.parent if common and common.name == ".git" else project.root


def notes_folder(memory: Memory) -> Path:
    """Where the host should keep its memory. Worktrees share their settings, and so the main checkout's store."""
    workspace = memory.workspace
    return (main_checkout(workspace) if workspace.project is workspace else workspace.root) / memory.home().root


def local_settings(workspace: Workspace) -> Json:
    file = main_checkout(workspace) / LOCAL_SETTINGS
    settings = read_settings(file)
    if wrong := [key for key in MERGED_KEYS if not isinstance(settings.get(key, {}), dict)]:
        raise MemlintError(f"`{wrong[0]}` in {file} should be a JSON object. Mend it, and try again.")
    try:
        our_hooks(settings)
    except (AttributeError, TypeError):
        raise MemlintError(f"`hooks` in {file} should list groups of hooks for each event. Mend it.") from None
    return settings


def read_settings(file: Path) -> Json:
    try:
        settings = json.loads(file.read_bytes().strip() or b"{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError as error:
        raise MemlintError(f"{file} is not valid JSON ({error}). Mend it, and try again.") from None
    if not isinstance(settings, dict):
        raise MemlintError(f"{file} should hold a JSON object. Mend it, and try again.")
    return settings


def setting(workspace: Workspace, key: str) -> Any:
    """The value that counts: the local one, or else the project's, or else the user's."""
    from memlint.memory.user_files import claude_home

    folders = (workspace.project.root / ".claude", claude_home())
    files = (main_checkout(workspace) / LOCAL_SETTINGS, *(folder / "settings.json" for folder in folders))
    return next((settings[key] for settings in map(_if_valid, files) if key in settings), None)


def auto_memory_folder(workspace: Workspace) -> Path | None:
    """Where the host was told to keep its memory. None if it wasn't, or keeps none."""
    if (
        os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true")
        or setting(workspace, "autoMemoryEnabled") is False
    ):
        return None
    return as_folder(setting(workspace, AUTO_MEMORY))


def as_folder(value: object) -> Path | None:
    """The host ignores a relative path."""
    folder = Path(os.path.expanduser(value)) if isinstance(value, str) else None
    return folder if folder and folder.is_absolute() else None


def is_our_hook(handler: Json) -> bool:
    return re.fullmatch(_OUR_COMMAND, str(handler.get("command"))) is not None


def our_hooks(settings: Json) -> dict[str, str]:
    """For each event at which memlint is called, its first command."""
    events = settings.get("hooks", {}).items()
    handlers = [(event, handler) for event, groups in events for group in groups for handler in group.get("hooks", [])]
    return {event: handler["command"] for event, handler in reversed(handlers) if is_our_hook(handler)}


def _if_valid(file: Path) -> Json:
    """The host passes over a file that it can't read."""
    try:
        return read_settings(file)
    except MemlintError:
        return {}
