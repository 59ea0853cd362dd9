"""The archive's database. Every later release must open format 1: add to it, and change nothing in it."""

import math
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from memlint.errors import OUTSIDE_THE_SANDBOX, MemlintError
from memlint.hosts import HOST, HOSTS
from memlint.hosts.turns import ACTIVITY, ASSISTANT, PROSE, USER, Turn
from memlint.notes.secrets import mask
from memlint.recall.archive.activity import waiting_activity
from memlint.recall.archive.location import DERIVED
from memlint.storage.database import JSON_LIST, is_damage
from memlint.storage.stand_in import is_writable

FORMAT = 1
FILE = "archive.sqlite"
TURN = ", ".join(Turn._fields)

_WAIT_SECONDS = 30
_EDITION = 2  # of what is masked and left out. Count up when that grows, and what was archived is cleaned again
_BATCH = 500
_SCHEMA = f"""
    pragma user_version = {FORMAT};
    create table about (key text primary key, value text not null);
    create table turns (
        id integer primary key autoincrement, uuid text not null unique, session text not null, agent text not null,
        time text not null, role text not null, branch text not null, text text not null
    );
    create index turns_by_session on turns (session, agent);
    create table files (path text primary key, session text, agent text, stamp text, offset int, uuid text);
    create table worktrees (path text primary key);
    create table forgotten (session text, since text not null, until text not null);
    create table forgotten_turns (uuid text primary key) without rowid;
"""


# Added to format 1. A session that is not in it is the default host's.
_HOSTS = "create {} table if not exists hosts (session text primary key, host text not null)"


class Bookmark(NamedTuple):
    """How far one of the host's files has been read."""

    path: str
    session: str
    agent: str
    stamp: str = ""  # its size and time, if it was read to the end
    offset: int = 0  # where to read on
    uuid: str = ""  # of the row there


class Archive:
    def __init__(self, folder: Path, database: sqlite3.Connection, wait: float) -> None:
        self.folder = folder
        self.database = database
        self.wait = wait  # for another process, in seconds
        self.is_writable = is_writable(folder)  # from an agent's sandbox it can only be read

    @property
    def about(self) -> dict[str, str]:
        """Where the `project` and its `memory` were last seen."""
        return dict(self.database.execute("select key, value from about"))

    @property
    def last_id(self) -> int:
        return int(self.database.execute("select coalesce(max(id), 0) from turns").fetchone()[0])

    def bookmarks(self) -> dict[str, Bookmark]:
        rows = self.database.execute(f"select {', '.join(Bookmark._fields)} from files")
        return {row[0]: Bookmark(*row) for row in rows}

    def worktrees(self) -> list[Path]:
        """Return every one that the project has had."""
        return [Path(path) for (path,) in self.database.execute("select path from worktrees")]

    def describe(self, about: dict[str, str], worktrees: Iterable[str]) -> None:
        with self.database as database:
            database.executemany("replace into about values (?, ?)", about.items() - self.about.items())
            database.executemany("insert or ignore into worktrees values (?)", zip(worktrees))

    def sessions(self) -> list[str]:
        return [session for (session,) in self.database.execute("select distinct session from turns")]

    def name_hosts(self, keys: Mapping[str, str]) -> None:
        """Note the key of each session's host."""
        with self.database as database:
            database.executemany("insert or ignore into hosts values (?, ?)", keys.items())

    def host_of(self, session: str) -> str:
        """Return the name of the agent that held a session."""
        row = self.database.execute("select host from hosts where session = ?", (session,)).fetchone()
        return HOSTS[row[0]].name if row and row[0] in HOSTS else str(row[0]) if row else HOST.name

    def turns(self, ids: Collection[int]) -> dict[int, Turn]:
        query = f"select id, {TURN} from turns where id in {JSON_LIST}"
        return {row[0]: Turn(*row[1:]) for row in self.database.execute(query, (str(list(ids)),))}

    def turns_after(self, last: int, limit: int) -> dict[int, Turn]:
        query = f"select id, {TURN} from turns where id > ? order by id limit ?"
        return {row[0]: Turn(*row[1:]) for row in self.database.execute(query, (last, limit))}

    def before(self, number: int, turn: Turn) -> str:
        """Return what was said last before a turn, in its conversation."""
        query = """
            select text from turns where session = ? and agent = ? and id < ? and role in (?, ?)
            order by id desc limit 1
        """
        row = self.database.execute(query, (turn.session, turn.agent, number, USER, ASSISTANT)).fetchone()
        return str(row[0]) if row else ""

    def prompts(self, session: str) -> list[str]:
        """Return what the user typed in a session."""
        query = "select text from turns where session = ? and agent = '' and role = ? order by id"
        return [text for (text,) in self.database.execute(query, (session, USER))]

    def origin(self, turn: Turn) -> str:
        """Return the host's file that a turn came from. The host may have deleted it since."""
        query = "select path from files where session = ? and agent = ?"
        row = self.database.execute(query, (turn.session, turn.agent)).fetchone()
        return str(row[0] if row and turn.role != ACTIVITY else self.folder / FILE)

    def add(self, turns: Iterable[Turn], bookmarks: Iterable[Bookmark] = ()) -> int:
        """Keep the turns that are neither known nor forgotten, and count them."""
        with self.database as database:
            database.execute("begin immediate")
            orders = database.execute("select session, since, until from forgotten").fetchall()
            wanted = []
            for turn in turns:
                if any(
                    session in (None, turn.session) and since <= turn.time <= until for session, since, until in orders
                ):
                    database.execute("insert or ignore into forgotten_turns values (?)", (turn.uuid,))
                else:
                    wanted.append(turn)
            insert = f"""
                insert or ignore into turns ({TURN}) select ?1, ?2, ?3, ?4, ?5, ?6, ?7
                where not exists (select 1 from forgotten_turns where uuid = ?1)
            """
            added = database.executemany(insert, wanted).rowcount
            database.executemany(
                f"replace into files ({', '.join(Bookmark._fields)}) values (?, ?, ?, ?, ?, ?)", bookmarks
            )
        return added

    def collect_activity(self) -> None:
        if waiting := waiting_activity(self.folder):
            self.name_hosts({turn.session: host for host, turn in waiting.values()})
            self.add(sorted((turn for _, turn in waiting.values()), key=lambda turn: turn.time))
            for file in waiting:
                file.unlink(missing_ok=True)

    def discard_index(self) -> None:
        """Delete the full-text index, and those of other releases."""
        for file in (self.folder / DERIVED).glob("turns-*"):
            file.unlink(missing_ok=True)

    def clean(self, deadline: float) -> None:
        """Mask and drop in old turns what this release would in new ones. After the deadline, the next call goes on."""
        key = f"cleaned by edition {_EDITION}"
        while (done := self.about.get(key, "0")) != "all" and time.monotonic() < deadline:
            with self.database as database:
                database.execute("begin immediate")
                turns = self.turns_after(int(done), _BATCH)
                for number, turn in turns.items():
                    text = mask(HOST.transcripts.own_words(turn.text) if turn.role in PROSE else turn.text).strip()
                    if text != turn.text:
                        self.discard_index()  # FTS5 would keep its words
                        database.execute("update turns set text = ? where id = ?", (text, number))
                        database.execute("delete from turns where id = ? and text = ''", (number,))
                if not turns:  # the host's files may hold turns that an earlier release passed over
                    database.execute("update files set stamp = '', offset = 0, uuid = ''")
                database.execute("replace into about values (?, ?)", (key, str(max(turns, default="all"))))


@contextmanager
def open_archive(folder: Path, wait: float = _WAIT_SECONDS) -> Iterator[Archive]:
    """Yield the archive in a folder that exists. A database error in the block becomes a MemlintError that names it."""
    file = folder / FILE
    try:
        if not file.exists():
            _create(file)
        with closing(sqlite3.connect(file, timeout=wait)) as database:
            (version,) = database.execute("pragma user_version").fetchone()
            if version > FORMAT:
                raise MemlintError(f"{file} is in format {version}, from a newer memlint. Upgrade memlint to open it.")
            if version < 1:
                raise sqlite3.DatabaseError("it has no format version")
            database.execute("pragma secure_delete = on")
            archive = Archive(folder, database, wait)
            if not database.execute("pragma table_info(hosts)").fetchall():
                database.execute(_HOSTS.format("" if archive.is_writable else "temp"))
            if archive.is_writable:
                archive.collect_activity()
                archive.clean(time.monotonic() + wait if wait < _WAIT_SECONDS else math.inf)  # a hook can't wait long
            yield archive
    except sqlite3.Error as error:
        raise MemlintError(_explain(file, error)) from None


def _explain(file: Path, error: sqlite3.Error) -> str:
    if not is_writable(file.parent):
        return f"cannot write to the archive {file}. {OUTSIDE_THE_SANDBOX}"
    if not is_damage(error):
        return f"cannot use the archive {file}: {error}. Let any other memlint finish, check the disk, and try again."
    return (
        f"the archive {file} is damaged ({error}), and was left as it is. Restore it from a backup, or try the "
        "sqlite3 shell's `.recover`. If you move it away, `memlint index` starts anew from what the host still has."
    )


def _create(file: Path) -> None:
    """Create an archive in one step, so that an empty file can only be a damaged one."""
    from memlint.storage.transaction import writing

    with writing(file.parent):
        if not file.exists():
            staged = file.with_suffix(".new")
            staged.unlink(missing_ok=True)
            staged.touch(0o600)
            with closing(sqlite3.connect(staged)) as database:
                database.executescript(f"begin; {_SCHEMA} commit;")
            staged.replace(file)
