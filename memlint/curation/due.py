"""Whether it is time to curate. It reads one small file, so a hook can ask at every session start."""

from __future__ import annotations

from contextlib import suppress
from datetime import date
from pathlib import Path

from memlint.memory.workspace import Workspace

INTERVAL = 7  # days


def days_overdue(workspace: Workspace) -> int | None:
    """The days since `curate` last ran here, once they make a week. The first call starts the clock."""
    try:
        days = (workspace.today - date.fromisoformat(_file(workspace).read_text())).days
    except (OSError, ValueError):
        mark_curated(workspace)
        return None
    return days if days >= INTERVAL else None


def mark_curated(workspace: Workspace) -> None:
    with suppress(OSError):  # a read-only repository can still be looked at
        workspace.state_folder.mkdir(parents=True, exist_ok=True)
        _file(workspace).write_text(min(workspace.today, date.today()).isoformat())


def _file(workspace: Workspace) -> Path:
    return workspace.state_folder / (f"curated-{workspace.scope}" if workspace.scope else "curated")
