"""Copying what is new in the host's transcripts into the archive."""

import math
import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.hosts import HOST
from memlint.hosts.turns import MAX_LINE_BYTES, PROSE, Turn
from memlint.progress import Progress
from memlint.recall.archive.location import has_own_archive
from memlint.recall.archive.store import Archive, Bookmark
from memlint.storage.commit_tables import storable
from memlint.storage.project import Project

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


def register(archive: Archive, project: Project) -> None:
    """Record where the project is, for `--all`, and its worktrees, whose sessions outlive them."""
    about = {"project": storable(str(project.checkout.root)), "memory": storable(str(project.main.root))}
    repository = project.checkout.repository
    worktrees = {project.checkout.root, *(repository.worktrees() if repository else ())}
    archive.describe(about, (storable(str(path)) for path in worktrees))


def project_files(archive: Archive, project: Project) -> list[Path]:
    """Return the project's transcripts, with an original before its forks."""
    roots, known = archive.worktrees(), archive.bookmarks()
    launch = cache(HOST.transcripts.launch)
    is_ours = cache(lambda folder: _is_in_project(folder, project, roots))
    old, new = [], []
    for file in HOST.transcripts.find(roots):
        if storable(str(file)) in known:
            old.append(file)
        elif (start := launch(HOST.transcripts.owner(file)[0]) or launch(file)) and is_ours(start.folder):
            new.append((start.time, len(file.parts), file))
    return old + [file for *_, file in sorted(new)]


def import_transcripts(
    archive: Archive, files: list[Path], progress: Progress | None = None, deadline: float = math.inf
) -> Intake:
    """Archive what is new in the files. It stops at the deadline, by `time.monotonic`, and the next call goes on."""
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


def _is_in_project(folder: Path, project: Project, roots: Collection[Path]) -> bool:
    """Return whether a session's folder is the project's. Names don't tell: one in `app` may be another repository."""
    # In a repository, a folder that is gone is judged by what was around it.
    for place in (folder, *folder.parents) if project.checkout.repository else (folder,):
        if os.path.isdir(place):
            with suppress(MemlintError, OSError):
                return Project.here(project.at(place)).main.identity == project.checkout.identity
            return False
        if place in roots or has_own_archive(place):  # the second is another project, which has moved away
            return place in roots
    return False


def _batch(steps: Iterator[_Step], until: float) -> list[_Step]:
    batch = []
    for step in steps:
        batch.append(step)
        if time.monotonic() >= until:
            break
    return batch


def _changed(archive: Archive, files: list[Path]) -> Iterator[tuple[Path, int, Bookmark]]:
    """Yield each file that has changed, with its size, and its bookmark as it should be stamped at the end."""
    known = archive.bookmarks()
    for file in files:
        try:
            status = file.stat()
        except FileNotFoundError:
            continue
        path, stamp = storable(str(file)), f"{status.st_size} {status.st_mtime_ns}"
        if (bookmark := known.get(path)) is None:
            main, agent = HOST.transcripts.owner(Path(path))
            bookmark = Bookmark(path, main.stem, agent)
        if bookmark.stamp != stamp:
            yield file, status.st_size, bookmark._replace(stamp=stamp)


def _read(file: Path, start: Bookmark) -> Iterator[_Step]:
    """Yield a file's new lines.

    The bookmark stays at the last prose, so that a tool's call and its output are read together.
    """
    bookmark = start._replace(stamp="")
    try:
        stream = file.open("rb", buffering=2**18)
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        return  # as in `launch`
    with stream:
        stream.seek(start.offset)
        offset = start.offset if start.uuid.encode() in stream.readline(MAX_LINE_BYTES) else 0  # rewritten
        stream.seek(offset)
        for size, turn, is_damaged in HOST.transcripts.read(stream, start.session, start.agent):
            if turn and turn.role in PROSE:
                bookmark = bookmark._replace(offset=offset, uuid=turn.uuid)
            offset += size
            yield _Step(size, turn, is_damaged, bookmark)
    yield _Step(0, None, False, bookmark._replace(stamp=start.stamp))
