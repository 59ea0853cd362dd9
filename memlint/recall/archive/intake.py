"""Copying what is new in the hosts' transcripts into the archive."""

import math
import os
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.hosts import HOSTS
from memlint.hosts.base import Host
from memlint.hosts.transcripts import MAX_LINE_BYTES, Launch, Owner
from memlint.hosts.turns import Turn
from memlint.progress import Progress
from memlint.recall.archive.location import has_own_archive
from memlint.recall.archive.store import Archive, Bookmark
from memlint.storage.commit_tables import storable
from memlint.storage.project import Project

_BATCH_SECONDS = 0.25  # of reading between writes. It bounds memory, and how long other writers wait
WITH_TRANSCRIPTS = [host for host in HOSTS.values() if host.has_hooks]


class Transcript(NamedTuple):
    host: Host
    file: Path


class Intake(NamedTuple):
    files: int  # that had changed
    turns: int  # that were new
    damaged_lines: int


class _Step(NamedTuple):
    """One line that was read."""

    size: int
    turns: list[Turn]
    is_damaged: bool
    bookmark: Bookmark


def register(archive: Archive, project: Project) -> None:
    """Record where the project is, for `--all`, and its worktrees, whose sessions outlive them."""
    about = {"project": storable(str(project.checkout.root)), "memory": storable(str(project.main.root))}
    repository = project.checkout.repository
    worktrees = {project.checkout.root, *(repository.worktrees() if repository else ())}
    archive.describe(about, (storable(str(path)) for path in worktrees))


def project_files(archive: Archive, project: Project, hosts: Iterable[Host] = WITH_TRANSCRIPTS) -> list[Transcript]:
    """Return the project's transcripts, with an original before its forks."""
    roots, known = archive.worktrees(), archive.bookmarks()
    is_ours = cache(lambda folder: _is_in_project(Path(folder), project, roots))
    found = {storable(str(file)): Transcript(host, file) for host in hosts for file in host.transcripts.find(roots)}
    # Some hosts keep all projects' sessions together, and each would be opened at the start of every session.
    table = project.checkout.cache.table("launches")
    unseen = (path for path in found if path not in known and path not in table.rows)
    table.add({path: tuple(start) for path in unseen if (start := _launch(found[path]))}, {*table.rows, *found})
    starts = {path: Launch(*table.rows[path]) for path in found if path not in known and path in table.rows}
    new = sorted((start.time, path.count(os.sep), path) for path, start in starts.items() if is_ours(start.folder))
    return [found[path] for path in (*filter(known.__contains__, found), *(path for *_, path in new))]


def import_transcripts(
    archive: Archive, files: list[Transcript], progress: Progress | None = None, deadline: float = math.inf
) -> Intake:
    """Archive what is new in the files. It stops at the deadline, by `time.monotonic`, and the next call goes on."""
    changed = list(_changed(archive, files))
    archive.name_hosts({bookmark.session: transcript.host.key for transcript, _, bookmark in changed})
    total = sum(size - min(size, bookmark.offset) for _, size, bookmark in changed)
    steps = (step for file, _, bookmark in changed for step in _read(file, bookmark))
    done = added = damaged = 0
    while time.monotonic() < deadline and (batch := _batch(steps, min(deadline, time.monotonic() + _BATCH_SECONDS))):
        bookmarks = {step.bookmark.path: step.bookmark for step in batch}
        added += archive.add((turn for step in batch for turn in step.turns), bookmarks.values())
        damaged += sum(step.is_damaged for step in batch)
        done += sum(step.size for step in batch)
        if progress:
            progress("Reading transcripts", done, total)
    if progress:
        progress("Reading transcripts", total, total)
    return Intake(len(changed), added, damaged)


def _launch(transcript: Transcript) -> Launch | None:
    transcripts, file = transcript.host.transcripts, transcript.file
    return transcripts.launch(transcripts.owner(file).main) or transcripts.launch(file)


def _is_in_project(folder: Path, project: Project, roots: Collection[Path]) -> bool:
    """Return whether a session's folder is the project's. Names don't tell: one in `app` may be another repository."""
    if not any(place.is_relative_to(root) for place in (folder, Path(os.path.realpath(folder))) for root in roots):
        return False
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


def _changed(archive: Archive, files: list[Transcript]) -> Iterator[tuple[Transcript, int, Bookmark]]:
    """Yield each file that has changed, with its size, and its bookmark as it should be stamped at the end."""
    known = archive.bookmarks()
    for host, file in files:
        try:
            size, version = host.transcripts.extent(file)
        except FileNotFoundError:
            continue
        path, stamp = storable(str(file)), f"{size} {version}"
        bookmark = known.get(path) or _first_bookmark(path, host.transcripts.owner(file))
        if bookmark.stamp != stamp:
            yield Transcript(host, file), size, bookmark._replace(stamp=stamp)


def _first_bookmark(path: str, owner: Owner) -> Bookmark:
    return Bookmark(path, storable(owner.session), storable(owner.agent))


def _read(transcript: Transcript, start: Bookmark) -> Iterator[_Step]:
    """Yield a file's new lines.

    The bookmark stays at the last prose, so that a tool's call and its output are read together.
    """
    bookmark, transcripts = start._replace(stamp=""), transcript.host.transcripts
    try:
        stream = transcripts.open(transcript.file)
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        return  # as in `launch`
    with stream:
        stream.seek(start.offset)
        offset = start.offset if start.uuid.encode() in stream.readline(MAX_LINE_BYTES) else 0  # rewritten
        stream.seek(offset)
        for size, turns, is_damaged, prose_id in transcripts.read(stream, start.session, start.agent):
            if prose_id:
                bookmark = bookmark._replace(offset=offset, uuid=prose_id.encode(errors="replace").decode())
            offset += size
            yield _Step(size, turns, is_damaged, bookmark)
    yield _Step(0, [], False, bookmark._replace(stamp=start.stamp))
