"""The commits behind HEAD in SQLite, read in one pass and then kept up to date.

`generation` orders ancestors before descendants. `added`, `modified` and `removed` count markdown files.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from datetime import date

from memlint.git.log import Commit, parse_log, start_log
from memlint.git.repository import GitError, Repository, Running
from memlint.progress import Progress, timed, with_progress
from memlint.storage.cache import Cache
from memlint.storage.layout import is_markdown

_READING = "Reading history"
_SCHEMA = """
    create table if not exists state (tip text, shallow text);
    create table if not exists commits (
        id text primary key, generation int, time int, day int, author text, subject text,
        files int, added int, modified int, removed int, boundary int, parents text
    ) without rowid;
    create index if not exists commits_in_order on commits (generation desc, id);
    create table if not exists changes (path text, commit_id text, old text, new text, source text);
    create index if not exists changes_by_path on changes (path);
    create index if not exists changes_by_commit on changes (commit_id);
    create index if not exists removals on changes (path) where new = '';
    create index if not exists moves on changes (source, commit_id) where source != '';
    create table if not exists renames (commit_id text primary key, pairs blob) without rowid;
    create table if not exists edits (path text, view text, day int, stamped int, primary key (path, view));
"""


class CommitTables:
    def __init__(self, repository: Repository | None, cache: Cache, progress: Progress | None) -> None:
        self._repository = repository
        self._head = repository.head if repository else None
        self._progress = progress
        self._started: dict[str, Running] = {}
        self.shallow = repository.shallow_commits() if repository else frozenset()
        self.failure: GitError | None = None  # why the log could not be read
        self.database = cache.database("history", _SCHEMA, self._catch_up)

    def start(self) -> None:
        """Let git read the log while other work goes on."""
        if not self._started and (revisions := self.database.run(self.missing, current=False)):
            self._started[revisions] = self._log(revisions)

    def missing(self, database: sqlite3.Connection) -> str | None:
        """Return the revisions that the tables need to catch up with HEAD."""
        row = database.execute("select tip from state where shallow = ?", (" ".join(sorted(self.shallow)),)).fetchone()
        return self._head if not (row and self._head) else None if row[0] == self._head else f"{row[0]}...{self._head}"

    def _catch_up(self, database: sqlite3.Connection) -> None:
        if self._head is None and database.execute("select 1 from state").fetchone():
            _clear(database)
        if not self.missing(database):
            return
        database.execute("begin immediate")
        missing = self.missing(database)  # another process may have caught up meanwhile
        # The old tip may have been pruned since, and then all is read again.
        for revisions in dict.fromkeys([missing, self._head] if missing and self._head else []):
            if revisions == self._head:
                _clear(database)
            try:
                log = self._started.pop(revisions, None) or self._log(revisions)
                with timed("history"):
                    _record(database, self._commits(log), self.shallow)
            except GitError as error:
                self.failure = error
                continue
            database.execute("delete from state")
            database.execute("insert into state values (?, ?)", (self._head, " ".join(sorted(self.shallow))))
            self.failure = None
            return

    def _log(self, revisions: str) -> Running:
        assert self._repository is not None
        return start_log(self._repository, revisions, spool="..." not in revisions)  # catching up is too quick to spool

    def _commits(self, log: Running) -> Iterator[Commit]:
        while self._progress and not log.wait(0.2):
            self._progress(_READING, 0, 1)
        output = storable(log.output())
        return with_progress(parse_log(output), self._progress, _READING, output.count("\x01"))


def storable(text: str) -> str:
    """Return text that SQLite accepts, even for a file name that is not UTF-8."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode(errors="replace")


def _clear(database: sqlite3.Connection) -> None:
    for table in ("state", "commits", "changes", "renames", "edits"):
        database.execute(f"delete from {table}")


def _record(database: sqlite3.Connection, commits: Iterable[Commit], shallow: Collection[str]) -> None:
    has_edits = database.execute("select 1 from edits limit 1").fetchone()
    for commit in commits:
        if has_edits:
            touched = {(path,) for change in commit.changes for path in (change.path, change.old_path)}
            database.executemany("delete from edits where path = ?", touched)
        if commit.left:
            database.execute("delete from commits where id = ?", (commit.id,))
            database.execute("delete from changes where commit_id = ?", (commit.id,))
        else:
            _insert(database, commit, commit.id in shallow)


def _insert(database: sqlite3.Connection, commit: Commit, boundary: bool) -> None:
    rows = []
    added = modified = removed = 0
    for path, old, new, source, _ in commit.changes:
        if is_markdown(path):
            added, modified, removed = (
                added + (not old),
                modified + bool(old and new and not source),
                removed + (not new),
            )
        rows.append((path, commit.id, old, new, source))
        if source:
            rows.append((source, commit.id, old, "", ""))
    database.executemany("insert into changes values (?, ?, ?, ?, ?)", rows)
    parents = ", ".join("?" * len(commit.parents))
    generation = f"(select coalesce(max(generation), 0) + 1 from commits where id in ({parents}))"
    day = date.fromisoformat(commit.day).toordinal() if len(commit.day) == len("YYYY-MM-DD") else 1
    counts = (len(commit.changes), added, modified, removed)
    database.execute(
        f"insert into commits values (?, {generation}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            commit.id,
            *commit.parents,
            commit.time,
            day,
            commit.author,
            commit.subject,
            *counts,
            boundary,
            " ".join(commit.parents),
        ),
    )
