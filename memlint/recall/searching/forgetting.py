"""Erasing sessions from the archive, from all that was built on it and from the local records, for good."""

from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from memlint.audit.lineage import find_any
from memlint.audit.local_events import local_events
from memlint.errors import MemlintError
from memlint.hosts.turns import timestamp
from memlint.memory.view import View
from memlint.recall.archive.intake import import_transcripts, project_files, register
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.period import Period
from memlint.recall.archive.reading import complete
from memlint.recall.archive.store import open_archive
from memlint.recall.journal import forget_steps
from memlint.recall.semantic import forget_vectors
from memlint.storage.layout import stem_of
from memlint.storage.project import Project
from memlint.storage.usage import forget_usage, read_usage

_COVERED = "from turns where coalesce(?1, session) = session and time between ?2 and ?3"


class Forgotten(NamedTuple):
    sessions: int
    turns: int  # activity included
    versions: int = 0  # of notes, in local history
    uses: int = 0  # of notes, in the usage record


def erase(view: View, session: str | None, period: Period, note: str | None, dry_run: bool = False) -> Forgotten:
    """Erase a session or a period from the archive, local history and the usage record; or a note from the last two."""
    if session is None and note is None and not any(period):
        raise MemlintError("name a session, a period with --since and --until, or a note with --note.")
    # A broken config must not keep anything from being erased.
    layers = [
        view.layer,
        view.project.checkout,
        *([view.project.personal] * view.project.has_personal),
        *view.project.shared,
    ]
    histories = [layer.local_history for layer in dict.fromkeys(layers)]
    records = {layer: read_usage(layer) for layer in layers}
    paths = None if note is None else _names_of(view, note)
    sessions = {step.author.session for history in histories for step in history.steps()}
    sessions |= {usage.session for record in records.values() for usage in record}
    if note is None:
        forgotten, whole_id = _erase_turns(view.project, session, sessions, period, dry_run)
    else:
        forgotten, whole_id = Forgotten(0, 0), None if session is None else _whole_id(session, sessions)
    for history in histories:
        changes = [
            (step, change)
            for step in history.steps()
            if whole_id in (None, step.author.session) and period.holds(date.fromtimestamp(step.time))
            for change in step.changes
            if paths is None or change.path in paths.get(history.file, ())
        ]
        if changes and not dry_run:
            history.forget(changes)
        forgotten = forgotten._replace(versions=forgotten.versions + len(changes))
    for layer, record in records.items():
        uses = {
            usage
            for usage in record
            if whole_id in (None, usage.session) and period.holds(date.fromtimestamp(usage.time))
            if paths is None or usage.path in paths.get(layer.local_history.file, ())
        }
        if uses and not dry_run:
            forget_usage(layer, uses)
        forgotten = forgotten._replace(uses=forgotten.uses + sum(bool(usage.path) for usage in uses))
    return forgotten


def _names_of(view: View, note: str) -> dict[Path, set[str]]:
    """Return every path that a note has had, by the file of each local history, since it may have changed layers."""
    memory, path = view.find(note, find_any)
    events = list(local_events(memory, path))
    names = {memory.layer.local_history.file: {path, *(local.change.old_path for local in events)}}
    steps, stems = {local.event.commit for local in events}, {stem_of(local.change.path) for local in events}
    for other in (other for other in view.writable if other is not memory):
        changes = (change for step in other.layer.local_history.steps() if step.id in steps for change in step.changes)
        moved = {change.path for change in changes if stem_of(change.path) in stems}
        earlier = {local.change.old_path for path in moved for local in local_events(other, path)}
        names[other.layer.local_history.file] = moved | earlier
    return names


def _whole_id(typed: str, sessions: set[str]) -> str:
    meant = (
        [typed]
        if typed in sessions
        else [session for session in sessions if len(typed) > 3 and session.startswith(typed)]
    )
    if len(meant) > 1:
        raise MemlintError(f"{typed!r} could be {min(meant)} or {max(meant)}. Give more of the id.")
    if not (meant and typed):
        raise MemlintError(
            f'this project has no archived session {typed!r}. `memlint sql "select * from sessions"` lists them.'
        )
    return meant[0]


def _erase_turns(
    project: Project, session: str | None, writers: set[str], period: Period, dry_run: bool
) -> tuple[Forgotten, str | None]:
    """Return what was erased from the archive, and the session's whole id, which may be only that of one of `writers`.

    The order is kept, so neither the host's own file nor a fork brings anything back.
    """
    with open_archive(make_archive_folder(project)) as archive:
        if session and not dry_run:  # its turns must be known, to keep out a fork's copies of them
            register(archive, project)
            import_transcripts(archive, project_files(archive, project), project.options.progress)
        since, until = period.bounds
        if session is None:
            until = min(until, timestamp(datetime.now()))  # what is said from now on is kept
        elif session not in writers - {""}:
            session = complete(archive, "session", session) or _whole_id(session, writers)
        order = (session, since, until)
        with archive.database as database:
            database.execute("begin immediate")
            covered = database.execute(f"select uuid, session {_COVERED}", order).fetchall()
            if not dry_run:
                database.execute("insert into forgotten values (?, ?, ?)", order)
                database.execute(f"insert or ignore into forgotten_turns select uuid {_COVERED}", order)
                database.execute(f"delete {_COVERED}", order)
        if not dry_run:
            archive.discard_index()  # FTS5 would keep a deleted row's words
            forget_vectors(archive.folder, [uuid for uuid, _ in covered])
    if not dry_run:
        forget_steps(project.checkout.state_folder, session, period)
    return Forgotten(len({session for _, session in covered}), len(covered)), session
