"""Erasing sessions from the archive and from all that was built on it, for good."""

from datetime import datetime
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.hosts.turns import timestamp
from memlint.recall.archive.intake import import_transcripts, project_files, register
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.period import Period
from memlint.recall.archive.reading import complete
from memlint.recall.archive.store import open_archive
from memlint.recall.journal import forget_steps
from memlint.recall.searching.turn_index import discard_index
from memlint.recall.semantic import forget_vectors
from memlint.storage.project import Project

_COVERED = "from turns where coalesce(?1, session) = session and time between ?2 and ?3"


class Forgotten(NamedTuple):
    sessions: int
    turns: int  # activity included


def erase(project: Project, session: str | None, period: Period, dry_run: bool = False) -> Forgotten:
    """Erase a session or a period.

    The order is kept, so neither the host's own file nor a fork brings anything back.
    """
    if session is None and not any(period):
        raise MemlintError("name a session, or a period with --since and --until.")
    with open_archive(make_archive_folder(project)) as archive:
        if session and not dry_run:  # its turns must be known, to keep out a fork's copies of them
            register(archive, project)
            import_transcripts(archive, project_files(archive, project), project.options.progress)
        since, until = period.bounds
        if session is None:
            until = min(until, timestamp(datetime.now()))  # what is said from now on is kept
        elif not (session := complete(archive, "session", typed := session)):
            raise MemlintError(
                f'this project has no archived session {typed!r}. `memlint sql "select * from sessions"` lists them.'
            )
        order = (session, since, until)
        with archive.database as database:
            database.execute("begin immediate")
            covered = database.execute(f"select uuid, session {_COVERED}", order).fetchall()
            if not dry_run:
                database.execute("insert into forgotten values (?, ?, ?)", order)
                database.execute(f"insert or ignore into forgotten_turns select uuid {_COVERED}", order)
                database.execute(f"delete {_COVERED}", order)
        if not dry_run:
            discard_index(archive)  # FTS5 would keep a deleted row's words
            forget_vectors(archive.folder, [uuid for uuid, _ in covered])
    if not dry_run:
        forget_steps(project.checkout.state_folder, session, period)
    return Forgotten(len({session for _, session in covered}), len(covered))
