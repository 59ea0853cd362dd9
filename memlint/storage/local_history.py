"""Every state of memory that a hook or a verb has seen on this machine, whether or not it was ever committed.

It is a file in git's own folder and not a ref, so no push carries it. It is no cache: it may hold the only copy of a
text. Every later release must open format 1.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from memlint.errors import MemlintError
from memlint.storage.commit_tables import storable
from memlint.storage.database import is_damage
from memlint.storage.stand_in import place_for_writers, stand_in

MAX_BYTES = 32 * 2**20  # of compressed text
MAX_STEPS = 5_000
PREFIX = "local-"  # of a step's id, which stands where a commit's would

_FORMAT = 1
_FILE = "local-history.sqlite"
_WAIT_SECONDS = 10
_SCHEMA = f"""
    pragma auto_vacuum = full;
    create table if not exists steps (
        id text primary key, time real, worktree text, scope text, agent text, session text, command text, can_undo int
    );
    create table if not exists changes (step text, path text, old text, new text, written real);
    create index if not exists changes_by_step on changes (step);
    create index if not exists changes_by_path on changes (path);
    create table if not exists texts (id text primary key, data blob);
    create table if not exists uncommitted (worktree text, path text, id text, primary key (worktree, path));
    create table if not exists heads (worktree text primary key, id text);
    pragma user_version = {_FORMAT};
"""
# A sandbox may have written anything to its copy, so only a path inside the work tree is believed.
_IS_INSIDE = " and ".join(f"'/' || lower(path) not glob '*{part}*'" for part in ("//", "/../", "/.git/", "\\"))
_TAKE_BACK = f"""
    begin immediate;
    insert into changes select * from copy.changes where step not in (select id from steps) and {_IS_INSIDE};
    insert or ignore into steps select * from copy.steps order by rowid;
    update steps set can_undo = 0 where id in (select id from copy.steps where not can_undo);
    insert or ignore into texts select * from copy.texts;
    delete from uncommitted;
    insert into uncommitted select * from copy.uncommitted where {_IS_INSIDE};
    replace into heads select * from copy.heads;
    commit;
"""
_STEP = "steps.id, time, worktree, scope, agent, session, command, can_undo"


class Author(NamedTuple):
    """Who changed memory, as far as that is known. All is empty for an edit that was only found afterwards."""

    agent: str = ""
    session: str = ""
    command: str = ""  # such as "memlint add", or the name of an agent's tool
    can_undo: bool = False


class LocalChange(NamedTuple):
    path: str
    old: str  # content ids, as in a `Change`
    new: str
    written: float  # when the file was saved


class LocalStep(NamedTuple):
    """The changes that one command made, or that were found together."""

    id: str
    time: float
    worktree: str  # its name in git's folder; empty for the main one
    scope: str
    author: Author
    changes: list[LocalChange]


class LocalHistory:
    def __init__(self, state_folder: Path, worktree: str, scope: str | None, sees: Callable[[str], bool]) -> None:
        self.file = state_folder / _FILE
        self.worktree = storable(worktree)
        self.scope = scope or ""
        self._sees = sees
        self._connection: sqlite3.Connection | None = None

    def text(self, content_id: str) -> bytes | None:
        rows = self._query("select data from texts where id = ?", content_id)
        return zlib.decompress(rows[0][0]) if rows else None

    def uncommitted(self) -> dict[str, str]:
        """Return the content id of each file that differed from HEAD when it was last seen; "" if it was missing."""
        rows = self._query("select path, id from uncommitted where worktree = ?", self.worktree)
        return {path: content_id for path, content_id in rows if self._sees(path)}

    def last_head(self) -> str | None:
        """Return the commit that was checked out when memory was last seen."""
        return next((head for (head,) in self._query("select id from heads where worktree = ?", self.worktree)), None)

    def steps(self, path: str | None = None) -> list[LocalStep]:
        """Return the steps of every worktree, or those that changed one path, newest first."""
        touching = "where step in (select step from changes where path = ?)" if path else ""
        query = f"""
            select {_STEP}, path, old, new, written from steps join changes on step = steps.id {touching}
            order by steps.rowid desc, path
        """
        steps: dict[str, LocalStep] = {}
        for step_id, when, worktree, scope, *row in self._query(query, *([storable(path)] if path else [])):
            if self._sees((change := LocalChange(*row[4:])).path):
                step = LocalStep(step_id, when, worktree, scope, Author(*row[:4]), [])
                steps.setdefault(step_id, step).changes.append(change)
        return list(steps.values())

    def changes_to(self, path: str) -> list[tuple[LocalStep, LocalChange]]:
        return [(step, change) for step in self.steps(path) for change in step.changes if change.path == path]

    def paths(self) -> list[str]:
        return [path for (path,) in self._query("select distinct path from changes") if self._sees(path)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only one who writes, and keep all that the block writes or none. Raises MemlintError."""
        try:
            with self._connect() as database:
                database.execute("begin immediate")
                yield
        except (sqlite3.Error, OSError) as error:
            raise MemlintError(f"cannot keep earlier texts in {self.file}: {error}. Nothing was changed.") from None

    def add(self, step_id: str, author: Author, changes: list[LocalChange], texts: Mapping[str, bytes]) -> None:
        """Keep a step and its texts, and drop the oldest steps if that passes a limit. Call it when `locked`."""
        database, step = self._connect(), (step_id, time.time(), self.worktree, self.scope, *author)
        database.execute("insert into steps values (?, ?, ?, ?, ?, ?, ?, ?)", step)
        database.executemany("insert into changes values (?, ?, ?, ?, ?)", ((step_id, *change) for change in changes))
        database.executemany(
            "insert or ignore into texts values (?, ?)", ((key, zlib.compress(text)) for key, text in texts.items())
        )
        while (surplus := self._surplus()) > 0:
            self._erase("delete from steps where rowid in (select rowid from steps order by 1 limit ?)", surplus)

    def set_uncommitted(self, ids: Mapping[str, str | None]) -> None:
        """Note what these files hold now, or with None that they match HEAD again."""
        database = self._connect()
        database.executemany(
            "replace into uncommitted values (?, ?, ?)", ((self.worktree, *row) for row in ids.items())
        )
        database.execute("delete from uncommitted where id is null")

    def set_head(self, commit: str | None) -> None:
        self._connect().execute("replace into heads values (?, ?)", (self.worktree, commit))

    def mark_undone(self, step_id: str) -> None:
        self._connect().execute("update steps set can_undo = 0 where id = ?", (step_id,))

    def forget(self, changes: Iterable[tuple[LocalStep, LocalChange]]) -> None:
        """Erase changes, and the texts that they brought wherever else those are kept."""
        with self.locked():
            for step, change in changes:
                self.mark_undone(step.id)  # what is left of it can't be taken back as a whole
                self._connect().execute("delete from texts where id = ?", (change.new,))
                self._connect().execute("delete from changes where step = ? and path = ?", (step.id, change.path))
            self._erase("delete from steps where id not in (select step from changes)")

    def _surplus(self) -> int:
        """Return how many of the oldest steps should go: a tenth of them, once there is too much."""
        ((steps, size),) = self._query("select count(*), (select total(length(data)) from texts) from steps")
        return min(steps - 1, steps // 10 + 1) if steps > MAX_STEPS or size > MAX_BYTES else 0

    def _erase(self, deletion: str, *values: object) -> None:
        """Delete steps, with the texts that nothing else needs."""
        database = self._connect()
        database.execute(deletion, values)
        database.execute("delete from changes where step not in (select id from steps)")
        needed = "select old from changes union select new from changes union select id from uncommitted"
        database.execute(f"delete from texts where id not in ({needed})")

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            return self._connect().execute(query, values).fetchall() if self._exists() else []
        except sqlite3.Error as error:
            raise MemlintError(f"cannot read {self.file}: {error}. If it is damaged, move it away.") from None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            file = place_for_writers(self.file.parent) / _FILE
            if not file.exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch(0o600)
                if file != self.file and self.file.exists():
                    with closing(sqlite3.connect(self.file)) as original, closing(sqlite3.connect(file)) as copy:
                        original.backup(copy)
            connection = sqlite3.connect(file, timeout=_WAIT_SECONDS)
            try:
                (version,) = connection.execute("pragma user_version").fetchone()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                connection.close()
                _set_aside(file)
                return self._connect()
            if version > _FORMAT:
                raise MemlintError(f"{self.file} is in format {version}, from a newer memlint. Upgrade memlint.")
            connection.executescript(f"pragma secure_delete = on; {'' if version else _SCHEMA}")
            if file == self.file and (copy_file := self._copy()):
                _take_back(connection, copy_file)
            self._connection = connection
        return self._connection

    def _exists(self) -> bool:
        return self.file.exists() or self._copy() is not None

    def _copy(self) -> Path | None:
        """Return the copy that commands have written to while this file was read-only, if there is one."""
        folder = stand_in(self.file.parent)
        return folder / _FILE if folder and (folder / _FILE).exists() else None


def _take_back(connection: sqlite3.Connection, copy: Path) -> None:
    """Add what is new in a copy, and delete that."""
    from memlint.storage.transaction import locked

    with locked(copy.parent):
        if not copy.exists():
            return
        try:
            connection.execute("attach ? as copy", [str(copy)])
            connection.executescript(f"{_TAKE_BACK} detach copy;")
            copy.unlink()
        except sqlite3.Error as error:
            connection.rollback()
            if not is_damage(error):
                raise
            _set_aside(copy)


def _set_aside(damaged: Path) -> None:
    """Rename a file, since what it holds may yet be recovered, and what is written from now on must be kept."""
    damaged.replace(damaged.with_suffix(f".damaged-{time.time_ns()}"))


def new_step_id() -> str:
    return PREFIX + os.urandom(5).hex()
