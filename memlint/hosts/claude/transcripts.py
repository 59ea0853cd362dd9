"""Which of the host's transcripts are a project's. The host files them by launch directory."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from memlint.errors import MemlintError
from memlint.hosts.claude.rows import field, parse_row
from memlint.memory.user_files import claude_home
from memlint.memory.workspace import Workspace
from memlint.recall.archive.location import has_own_archive, project_home

MAX_LINE = 32 * 2**20  # bytes
SLUG_LENGTH = 200  # a longer one ends in a hash


class Launch(NamedTuple):
    time: str
    folder: Path


def worktrees(workspace: Workspace) -> list[Path]:
    project = workspace.project
    listing = project.repository.run("worktree", "list", "--porcelain") if project.repository else ""
    listed = (line.removeprefix("worktree ") for line in listing.splitlines() if line.startswith("worktree "))
    return list({project.root, *map(Path, listed)})


def candidates(roots: Collection[Path]) -> list[Path]:
    """The transcripts whose folder's name could stand for one of the roots, or for a folder in one."""
    patterns = ("*.jsonl", "*/subagents/**/*.jsonl")
    return [file for folder in _folders(roots) for pattern in patterns for file in folder.glob(pattern)]


def _folders(roots: Collection[Path]) -> list[Path]:
    prefixes = tuple(host_slug(root)[:SLUG_LENGTH] for root in roots)
    fixed = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return [f for f in claude_home().glob("projects/*/") if f.name.startswith(prefixes) or f.name == fixed]


def with_subagents(transcript: Path) -> list[Path]:
    return [transcript, *sorted(transcript.with_suffix("").glob("subagents/**/*.jsonl"))]


def count_unreadable(roots: Collection[Path]) -> int:
    """Transcripts and folders of them. They go unnamed, since one that can't be opened may be another project's."""
    folders = sum(not os.access(folder, os.R_OK | os.X_OK) for folder in _folders(roots))
    return folders + sum(not (os.path.isfile(file) and os.access(file, os.R_OK)) for file in candidates(roots))


def owner(file: Path) -> tuple[Path, str]:
    """The main transcript of the session that wrote a file, and the subagent's id if one did."""
    for folder in file.parents[:3]:
        if folder.name == "subagents":
            return folder.parent.with_name(f"{folder.parent.name}.jsonl"), file.stem.removeprefix("agent-")
    return file, ""


def launch(file: Path) -> Launch | None:
    """When and where a transcript began. None if it doesn't say yet, is gone, or is another user's."""
    time = ""
    try:
        with file.open("rb") as stream:
            for row in filter(None, map(parse_row, lines(stream))):
                time = time or field(row, "timestamp")
                if folder := field(row, "cwd"):
                    return Launch(time, Path(folder))
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        pass
    return None


def lines(stream: IO[bytes]) -> Iterator[bytes]:
    """A line past the limit comes in pieces, which read as damaged."""
    return iter(lambda: stream.readline(MAX_LINE), b"")


def is_in_project(folder: Path, workspace: Workspace, roots: Collection[Path]) -> bool:
    """Names don't settle it: `app-2` is not in `app`, and a folder in `app` may be another repository."""
    # In a repository, a folder that is gone is judged by what was around it.
    for place in (folder, *folder.parents) if workspace.project.repository else (folder,):
        if os.path.isdir(place):
            return _home_of(place) == project_home(workspace)
        if place in roots:
            return True
        if has_own_archive(place):  # another project, which has moved away
            return False
    return False


def _home_of(folder: Path) -> Path | None:
    try:
        return project_home(Workspace.here(folder))
    except (MemlintError, OSError):
        return None


def host_slug(folder: Path) -> str:
    """The host replaces UTF-16 units, of which an emoji has two."""
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", str(folder))
