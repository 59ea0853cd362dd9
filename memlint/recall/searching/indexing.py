"""Bringing the archive and the indexes up to date."""

from __future__ import annotations

import time
from pathlib import Path
from typing import NamedTuple

from memlint.hosts.claude.transcripts import count_unreadable, with_subagents
from memlint.memory.workspace import Workspace
from memlint.recall.archive.intake import Intake, import_transcripts, project_files, register
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.routing.router import fill_tables
from memlint.recall.searching.turn_index import with_index
from memlint.recall.user_data import own_workspaces
from memlint.storage.layout import SOURCE


class Indexed(NamedTuple):
    notes: int
    sources: int
    sessions: int
    turns: int  # activity included
    new_turns: int
    files_read: int
    damaged_lines: int
    unreadable_files: int
    archive: Path
    embedded: int | None  # new or changed texts; None without `semantic`


def index_project(workspace: Workspace, semantic: bool = False) -> Indexed:
    """Take in the project's new transcripts, and index them and its notes. The models must be at hand."""
    folder, progress = make_archive_folder(workspace), workspace.progress
    # First, since the host will delete these, whatever is wrong with the notes.
    with open_archive(folder) as archive:
        register(archive, workspace)
        intake = import_transcripts(archive, project_files(archive, workspace), progress)
        turns = with_index(archive, lambda index: index.size, progress)
        sessions, unreadable = len(archive.sessions()), count_unreadable(archive.worktrees())
    memories = [own.memory() for own in own_workspaces(workspace)]
    for memory in memories:
        fill_tables(memory)
    embedded = None
    if semantic:
        from memlint.recall.semantic import embed_all

        embedded = embed_all(memories, folder, progress)
    sources = sum(len(memory.with_role(SOURCE)) for memory in memories)
    notes = sum(len(memory.notes) for memory in memories) - sources
    return Indexed(
        notes, sources, sessions, turns, intake.turns, intake.files, intake.damaged_lines, unreadable, folder, embedded
    )


def index_session(workspace: Workspace, transcript: Path, seconds: float = 0.8) -> Intake:
    """Take in one session and its subagents, for a hook. What time doesn't allow is left to `index`."""
    deadline = time.monotonic() + seconds
    with open_archive(make_archive_folder(workspace), wait=seconds / 2) as archive:
        register(archive, workspace)
        intake = import_transcripts(archive, with_subagents(transcript), deadline=deadline)
        if time.monotonic() < deadline:
            with_index(archive, lambda index: None, deadline=deadline)
    return intake
