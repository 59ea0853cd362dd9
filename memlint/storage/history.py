"""The commits behind HEAD, read in one pass and then kept up to date.

Two tables serve every question about the past:

    commits (id, generation, time, day, author, subject, files, added, modified, removed, boundary)
    changes (path, commit_id, old, new, source)

`generation` orders ancestors before descendants. `added`, `modified` and `removed` count markdown files. Only
markdown keeps its content ids: for other files `old` and `new` say "+" if there was a file.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import cache as memoized
from functools import cached_property
from typing import NamedTuple

from memlint.git.blobs import Blobs
from memlint.git.log import RAW, Commit, log_args, parse_changes, parse_log
from memlint.git.repository import OFFLINE, GitError, Repository, Running
from memlint.storage.cache import Cache
from memlint.storage.layout import is_markdown
from memlint.storage.tables import Progress

SWEEP = 20  # a commit that edits this many notes checked none of them
IMPORT = 10  # a commit that adds this many notes brings text that was written earlier

_READING = "Reading history"
_SCHEMA = """
    create table if not exists state (tip text, shallow text);
    create table if not exists commits (
        id text primary key, generation int, time int, day int, author text, subject text,
        files int, added int, modified int, removed int, boundary int
    ) without rowid;
    create table if not exists changes (path text, commit_id text, old text, new text, source text);
    create index if not exists changes_by_path on changes (path);
    create index if not exists changes_by_commit on changes (commit_id);
    create index if not exists removals on changes (path) where new = '';
    create table if not exists renames (commit_id text primary key, pairs text) without rowid;
    create table if not exists edits (path text primary key, day int, stamped int) without rowid;
"""


class Version(NamedTuple):
    """One change to a file."""

    commit: str  # empty while uncommitted
    day: int  # an ordinal, in the author's time zone
    path: str
    old: str
    new: str
    swept: bool
    imported: bool
    boundary: bool  # a shallow clone ends here, so the true day is unknown


class History:
    def __init__(self, repository: Repository | None, cache: Cache, progress: Progress | None = None) -> None:
        self._repository = repository
        self._progress = progress
        self._cache = cache
        # Hundreds of dead links often go back to one large commit.
        self.renamed_to = memoized(self._find_new_name)
        self.renames = memoized(self._find_renames)
        self._exact_renames = memoized(self._list_exact_renames)
        self._started: dict[str, Running] = {}
        self.blobs = Blobs(repository, OFFLINE) if repository else None

    @cached_property
    def gap(self) -> str | None:
        """Why some ages are unknown, and how to get them."""
        if self._repository is None:
            return "this folder is not in git. `memlint init` starts its history"
        if self._repository.shallow_commits():
            return "this clone is shallow. Run `git fetch --unshallow`, or in CI set `fetch-depth: 0`"
        if self._repository.head and self._state(self.database) is None:
            return "this clone lacks parts of its history. Clone it again without `--filter=tree:0`"
        return None

    def start(self) -> None:
        """Let git read the log while other work goes on."""
        if not self._started and (revisions := self._missing(self._connection)):
            self._started[revisions] = self._log(revisions)

    @cached_property
    def database(self) -> sqlite3.Connection:
        database = self._connection
        if self._missing(database):
            with database:
                database.execute("begin immediate")
                self._catch_up(database)
        elif not (self._repository and self._repository.head) and self._state(database):
            with database:
                _clear(database)
        return database

    def versions(self, path: str) -> list[Version]:
        """A markdown file's changes, newest first, back through its renames to when it was written."""
        query = """
            select commit_id, day, old, new, source, generation, added, modified, removed, boundary
            from changes join commits on commits.id = commit_id
            where path = ? and generation < ? order by generation desc, commit_id
        """
        versions: list[Version] = []
        before = 2**62
        while path:
            rows = self.database.execute(query, (storable(path), before)).fetchall()
            current, path = path, ""
            for commit, day, old, new, source, generation, added, modified, removed, boundary in rows:
                if not new:
                    if versions and not versions[-1].old:  # deleted and restored: the same note
                        versions[-1] = versions[-1]._replace(old=old)
                    continue
                if versions and not versions[-1].old:
                    break
                if not old and removed:
                    source, old = self.renames(commit).get(current, ("", ""))
                imported = not old and added >= IMPORT
                versions.append(Version(commit, day, current, old, new, modified >= SWEEP, imported, bool(boundary)))
                if source:
                    path, before = source, generation
                    break
        return versions

    @cached_property
    def removed(self) -> dict[str, str]:
        """Every path that was ever deleted or renamed away, and the last commit that did so."""
        query = (
            "select path, commit_id from changes join commits on id = commit_id where new = '' order by generation, id"
        )
        return dict(self.database.execute(query))

    def _find_new_name(self, path: str) -> str | None:
        """Where the file went when it was last removed."""
        if not (commit := self.removed.get(path)):
            return None
        if exact := self._exact_renames(commit).get(path):
            return exact
        return next((new for new, (old, _) in self.renames(commit).items() if old == path), None)

    def _list_exact_renames(self, commit: str) -> dict[str, str]:
        return dict(self.database.execute("select source, path from changes where commit_id = ?", (commit,)))

    def days_changed(self, path: str) -> list[int]:
        """The day of each commit that edited the file."""
        query = "select day from changes join commits on id = commit_id where path = ? and old != '' and source = ''"
        return [day for (day,) in self.database.execute(query, (storable(path),))]

    def replaced_in(self, commit: str) -> list[str]:
        """The ids of the markdown that a commit edited or deleted."""
        query = "select old from changes where commit_id = ? and length(old) > 1 and source = ''"
        return [old for (old,) in self.database.execute(query, (commit,))]

    def known_edits(self, only: str | None = None) -> dict[str, tuple[int | None, int]]:
        """What `keep_edits` was told, for the files that no commit has touched since."""
        where, values = ("where path = ?", [storable(only)]) if only else ("", [])
        rows = self.database.execute(f"select * from edits {where}", values).fetchall()
        return {path: (day, stamped) for path, day, stamped in rows}

    def keep_edits(self, edits: dict[str, tuple[int | None, int]]) -> None:
        with self.database as database:
            database.execute("begin immediate")
            if not self._missing(database):  # or another process has moved on to another HEAD
                rows = ((storable(path), *edit) for path, edit in edits.items())
                database.executemany("replace into edits values (?, ?, ?)", rows)

    def earlier_contents(self, prefixes: Iterable[str]) -> dict[str, str]:
        """The id of each replaced version of the markdown in these folders, and its path."""
        query = "select old, path from changes where path >= ?1 and path < ?1 || char(1114111) and length(old) > 1"
        return {old: path for prefix in prefixes for old, path in self.database.execute(query, (storable(prefix),))}

    @cached_property
    def _connection(self) -> sqlite3.Connection:
        return self._cache.connect("history", _SCHEMA)

    @cached_property
    def _shallow(self) -> frozenset[str]:
        return self._repository.shallow_commits() if self._repository else frozenset()

    def _state(self, database: sqlite3.Connection) -> str | None:
        """The commit that the tables are true for."""
        row = database.execute("select tip from state where shallow = ?", (" ".join(sorted(self._shallow)),)).fetchone()
        return row[0] if row else None

    def _missing(self, database: sqlite3.Connection) -> str | None:
        """The revisions that the tables need to catch up with HEAD."""
        head, tip = self._repository and self._repository.head, self._state(database)
        return None if not head or tip == head else f"{tip}...{head}" if tip else head

    def _catch_up(self, database: sqlite3.Connection) -> None:
        assert self._repository is not None
        head, missing = self._repository.head, self._missing(database)
        # The old tip may have been pruned since, and then all is read again.
        for revisions in dict.fromkeys((missing, head)) if missing else ():
            assert revisions is not None
            if revisions == head:
                _clear(database)
            running = self._started.get(revisions) or self._log(revisions)
            try:
                _record(database, self._commits(running), self._shallow)
            except GitError:
                continue
            database.execute("delete from state")
            database.execute("insert into state values (?, ?)", (head, " ".join(sorted(self._shallow))))
            return

    def _log(self, revisions: str) -> Running:
        assert self._repository is not None
        # Catching up is too quick to be worth a file to spool to.
        return self._repository.start(*log_args(revisions), env=OFFLINE, spool="..." not in revisions)

    def _commits(self, log: Running) -> Iterator[Commit]:
        while self._progress and not log.wait(0.2):
            self._progress(_READING, 0, 1)
        output = storable(log.output())
        total = output.count("\x01")
        for done, commit in enumerate(parse_log(output)):
            if self._progress and done % 1000 == 0:
                self._progress(_READING, done, total)
            yield commit
        if self._progress:
            self._progress(_READING, total, total)

    def _find_renames(self, commit: str) -> dict[str, tuple[str, str]]:
        """Renames with edits, as new path -> old path and id. They need contents, so are found on request."""
        assert self._repository is not None
        row = self.database.execute("select pairs from renames where commit_id = ?", (commit,)).fetchone()
        if row is None:
            args = ("diff-tree", "-r", "-M", "--diff-filter=R", "--no-commit-id", *RAW, commit)
            # 128: a partial clone lacks the contents to compare.
            row = (storable(self._repository.run(*args, env=OFFLINE, ok=(0, 128))),)
            with self.database as database:
                database.execute("replace into renames values (?, ?)", (commit, *row))
        return {change.path: (change.source, change.old) for change in parse_changes(row[0])}


def storable(text: str) -> str:
    """Text that SQLite accepts, even from a file name that is not UTF-8."""
    return text if text.isascii() else os.fsencode(text).decode(errors="replace")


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
        else:
            old, new = old and "+", new and "+"
        rows.append((path, commit.id, old, new, source))
        if source:
            rows.append((source, commit.id, old, "", ""))
    database.executemany("insert into changes values (?, ?, ?, ?, ?)", rows)
    parents = ", ".join("?" * len(commit.parents))
    generation = f"(select coalesce(max(generation), 0) + 1 from commits where id in ({parents}))"
    day = date.fromisoformat(commit.day).toordinal() if len(commit.day) == len("YYYY-MM-DD") else 1
    counts = (len(commit.changes), added, modified, removed)
    database.execute(
        f"insert into commits values (?, {generation}, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (commit.id, *commit.parents, commit.time, day, commit.author, commit.subject, *counts, boundary),
    )
