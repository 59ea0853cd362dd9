"""Copying what is new in the host's transcripts into the archive."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memlint.hosts.claude import transcripts as host_files
from memlint.hosts.claude.rows import RowReader, parse_row
from memlint.hosts.turns import PROSE, Turn
from memlint.memory.workspace import Workspace
from memlint.recall.archive.store import Archive, Bookmark
from memlint.storage.history import storable
from memlint.storage.tables import Progress

_BATCH_SECONDS = 0.25  # of reading between writes. It bounds memory, and how long other writers wait


class Intake(NamedTuple):
    files: int  # that had changed
    turns: int  # that were new
    damaged_lines: int


class _Step(NamedTuple):
    """One line that was read."""

    size: int
    turn: Turn | None
    is_damaged: bool
    bookmark: Bookmark


def register(archive: Archive, workspace: Workspace) -> None:
    """Record where the project is, for `--all`, and its worktrees, whose sessions outlive them."""
    about = {"project": storable(str(workspace.project.root)), "memory": storable(str(workspace.root))}
    archive.describe(about, (storable(str(path)) for path in host_files.worktrees(workspace)))


def project_files(archive: Archive, workspace: Workspace) -> list[Path]:
    """The project's transcripts, with an original before its forks."""
    roots, known = archive.worktrees(), archive.bookmarks()
    launch = cache(host_files.launch)
    is_ours = cache(lambda folder: host_files.is_in_project(folder, workspace, roots))
    old, new = [], []
    for file in host_files.candidates(roots):
        if storable(str(file)) in known:
            old.append(file)
        elif (start := launch(host_files.owner(file)[0]) or launch(file)) and is_ours(start.folder):
            new.append((start.time, len(file.parts), file))
    return old + [file for *_, file in sorted(new)]


def import_transcripts(
    archive: Archive, files: list[Path], progress: Progress | None = None, deadline: float = math.inf
) -> Intake:
    """Stops at the deadline, by `time.monotonic`. The next call goes on from there."""
    changed = list(_changed(archive, files))
    total = sum(size - min(size, bookmark.offset) for _, size, bookmark in changed)
    steps = (step for file, _, bookmark in changed for step in _read(file, bookmark))
    done = added = damaged = 0
    while time.monotonic() < deadline and (batch := _batch(steps, min(deadline, time.monotonic() + _BATCH_SECONDS))):
        bookmarks = {step.bookmark.path: step.bookmark for step in batch}
        added += archive.add((step.turn for step in batch if step.turn), bookmarks.values())
        damaged += sum(step.is_damaged for step in batch)
        done += sum(step.size for step in batch)
        if progress:
            progress("Reading transcripts", done, total)
    if progress:
        progress("Reading transcripts", total, total)
    return Intake(len(changed), added, damaged)


def _batch(steps: Iterator[_Step], until: float) -> list[_Step]:
    batch = []
    for step in steps:
        batch.append(step)
        if time.monotonic() >= until:
            break
    return batch


def _changed(archive: Archive, files: list[Path]) -> Iterator[tuple[Path, int, Bookmark]]:
    """Each file that has changed, with its size, and its bookmark as it should be stamped at the end."""
    known = archive.bookmarks()
    for file in files:
        try:
            status = file.stat()
        except FileNotFoundError:
            continue
        path, stamp = storable(str(file)), f"{status.st_size} {status.st_mtime_ns}"
        if (bookmark := known.get(path)) is None:
            main, agent = host_files.owner(Path(path))
            bookmark = Bookmark(path, main.stem, agent)
        if bookmark.stamp != stamp:
            yield file, status.st_size, bookmark._replace(stamp=stamp)


def _read(file: Path, start: Bookmark) -> Iterator[_Step]:
    """The bookmark stays at the last prose, so that a tool's call and its output are always read together."""
    reader, bookmark = RowReader(start.session, start.agent), start._replace(stamp="")
    try:
        stream = file.open("rb", buffering=2**18)
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        return  # as in `launch`
    with stream:
        stream.seek(start.offset)
        offset = start.offset if start.uuid.encode() in stream.readline(host_files.MAX_LINE) else 0  # rewritten
        stream.seek(offset)
        for line in host_files.lines(stream):
            row = parse_row(line) if b'"message"' in line else {}
            turn = reader.turn(row) if row else None
            if turn and turn.role in PROSE:
                bookmark = bookmark._replace(offset=offset, uuid=turn.uuid)
            offset += len(line)
            # A last line without its end is still being written.
            yield _Step(len(line), turn, row is None and line.endswith(b"\n"), bookmark)
    yield _Step(0, None, False, bookmark._replace(stamp=start.stamp))
