"""Bringing the archive and the indexes up to date."""

import time
from pathlib import Path
from typing import NamedTuple

from memlint.memory.view import View
from memlint.recall.archive.intake import (
    WITH_TRANSCRIPTS,
    Intake,
    Transcript,
    import_transcripts,
    project_files,
    register,
)
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.moments.lessons import Lessons
from memlint.recall.routing.router import fill_tables
from memlint.recall.searching.turn_index import with_index
from memlint.storage.layout import Role
from memlint.storage.project import Project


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


def index_project(view: View, semantic: bool = False) -> Indexed:
    """Take in the project's new transcripts, and index them and its notes. The models must be at hand."""
    project = view.project
    folder, progress = make_archive_folder(project), project.options.progress
    # First, since the host will delete these, whatever is wrong with the notes.
    with open_archive(folder) as archive:
        register(archive, project)
        intake = import_transcripts(archive, project_files(archive, project), progress)
        turns = with_index(archive, lambda index: index.size, progress)
        sessions = len(archive.sessions())
        unreadable = sum(host.transcripts.count_unreadable(archive.worktrees()) for host in WITH_TRANSCRIPTS)
    memories = view.layers
    for memory in memories:
        fill_tables(memory)
    for index in Lessons(view).indexes:
        index.refresh()
    embedded = None
    if semantic:
        from memlint.recall.semantic import embed_all

        embedded = embed_all(memories, folder, progress)
    sources = sum(len(memory.with_role(Role.SOURCE)) for memory in memories)
    notes = sum(len(memory.notes) for memory in memories) - sources
    return Indexed(
        notes, sources, sessions, turns, intake.turns, intake.files, intake.damaged_lines, unreadable, folder, embedded
    )


def index_session(project: Project, transcript: Transcript, seconds: float = 0.8) -> Intake:
    """Take in one session and its subagents, for a hook. What time doesn't allow is left to `index`."""
    deadline = time.monotonic() + seconds
    with open_archive(make_archive_folder(project), wait=seconds / 2) as archive:
        register(archive, project)
        files = transcript.host.transcripts.with_subagents(transcript.file)
        intake = import_transcripts(archive, [Transcript(transcript.host, file) for file in files], deadline=deadline)
        if time.monotonic() < deadline:
            with_index(archive, lambda index: None, deadline=deadline)
    return intake
