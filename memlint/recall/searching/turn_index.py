"""The full-text index of an archive. It is kept beside it, and built again if it is lost or damaged.

A row's id is its place: a lane in the high bits, and a position in the low ones. A lane holds one conversation's
prose, or its tool calls, or its activity. So the turns around a row are at the ids around it.
"""

import math
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cached_property
from typing import TypeVar

from memlint.hosts.turns import ACTIVITY, PROSE, Turn
from memlint.progress import Progress
from memlint.recall.archive.location import DERIVED, private_file
from memlint.recall.archive.store import Archive
from memlint.recall.query import TOKENIZER, all_of, expression, forms, indexable, languages_in
from memlint.recall.statistics import built_in_rarity, rarity
from memlint.storage.database import JSON_LIST, is_damage

T = TypeVar("T")

LANE_BITS = 24
# An upgrade doesn't rebuild this index, as it does other caches. Count up if its tables or `indexable` change.
_FILE = "turns-2.sqlite"
_BATCH = 500
_SCHEMA = f"""
    create table if not exists lanes (id integer primary key, name text unique, length int);
    create table if not exists places (place integer primary key, turn int, role text, time text, size int, asks int);
    create table if not exists languages (name text primary key);
    create table if not exists state (turn int, uuid text, size int, newest text);
    create virtual table if not exists texts using fts5(text, content = '', tokenize = "{TOKENIZER}");
"""


class TurnIndex:
    def __init__(self, archive: Archive, database: sqlite3.Connection) -> None:
        self.archive = archive
        self.database = database
        self._read_state()

    def catch_up(self, progress: Progress | None, deadline: float) -> None:
        first, last = self._last, self.archive.last_id
        while self._last < last and time.monotonic() < deadline:
            with self.database as database:
                database.execute("begin immediate")
                self._read_state()  # another process may have moved on
                if not (turns := self.archive.turns_after(self._last, _BATCH)):
                    break
                self._add(turns)
            if progress:
                progress("Indexing turns", self._last - first, last - first)

    @cached_property
    def languages(self) -> list[str]:
        return [name for (name,) in self.database.execute("select name from languages order by name")]

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """Return how many rows hold each term, for the terms that any row holds."""
        return {term: count for term in terms if (count := self._count(expression(term, self.languages)))}

    def holding_all(self, phrases: list[str], places: list[int]) -> set[int]:
        """Return those of the places that hold each of the phrases. With no phrase, there are none."""
        query = f"select rowid from texts where texts match ? and +rowid in {JSON_LIST}"
        return {place for (place,) in self.database.execute(query, (all_of(phrases), str(places)))}

    def strengths(self, term: str, places: list[int], frequency: int) -> dict[int, float]:
        """Return the term's BM25 in those of the places that hold it."""
        # The plus keeps SQLite from starting the search anew for each row.
        query = f"select rowid, -bm25(texts) from texts where texts match ? and +rowid in {JSON_LIST}"
        found, matches = dict[int, float](), forms(term, self.languages)
        for match in matches:
            # FTS5 weighs a word at nothing once half of the rows hold it, as in a young archive any word may.
            count = self._count(match) if matches[1:] else frequency
            scale = rarity(frequency, max(self.size, frequency)) / built_in_rarity(count, self.size)
            for place, score in self.database.execute(query, (match, str(places))) if count else ():
                found.setdefault(place, score * scale)
        return found

    def _count(self, match: str) -> int:
        return int(self.database.execute("select count(*) from texts where texts match ?", [match]).fetchone()[0])

    def _read_state(self) -> None:
        state = self.database.execute("select * from state").fetchone() or (0, "", 0, "")
        self._last: int = state[0]
        self.size: int = state[2]
        self.newest: str = state[3]
        if self._last and [turn.uuid for turn in self.archive.turns([self._last]).values()] != [state[1]]:
            raise sqlite3.DatabaseError("the index is of another archive")

    def _add(self, turns: dict[int, Turn]) -> None:
        lanes: dict[str, list[int]] = {}
        for number, turn in turns.items():
            group = "prose" if turn.role in PROSE else ACTIVITY if turn.role == ACTIVITY else "tools"
            lanes.setdefault(f"{turn.session} {turn.agent} {group}", []).append(number)
        placed = sorted(
            (place, number) for lane, members in lanes.items() for place, number in self._extend(lane, members)
        )
        for place, number in placed:
            turn = turns[number]
            facts = (place, number, turn.role, turn.time, len(turn.text), "?" in turn.text[-200:])
            self.database.execute("insert into places values (?, ?, ?, ?, ?, ?)", facts)
        languages = {number: languages_in(turn.text) if turn.role in PROSE else [] for number, turn in turns.items()}
        self.database.executemany("insert or ignore into languages values (?)", zip(set().union(*languages.values())))
        texts = ((place, indexable(turns[number].text, languages[number])) for place, number in placed)
        self.database.executemany("insert into texts (rowid, text) values (?, ?)", texts)
        self._last, self.size = max(turns), self.size + len(turns)
        self.newest = max(self.newest, *(turn.time for turn in turns.values()))
        self.database.execute("delete from state")
        state = (self._last, turns[self._last].uuid, self.size, self.newest)
        self.database.execute("insert into state values (?, ?, ?, ?)", state)

    def _extend(self, name: str, members: list[int]) -> list[tuple[int, int]]:
        """Return new places at a lane's end, each with its turn."""
        self.database.execute("insert or ignore into lanes values (null, ?, 0)", (name,))
        lane, length = self.database.execute("select id, length from lanes where name = ?", (name,)).fetchone()
        self.database.execute("update lanes set length = ? where id = ?", (length + len(members), lane))
        return list(enumerate(members, (lane << LANE_BITS) + length))


def with_index(
    archive: Archive, job: Callable[[TurnIndex], T], progress: Progress | None = None, deadline: float = math.inf
) -> T:
    """Run a job on the index, once it is up to date or the deadline has come."""

    def attempt() -> T:
        with closing(_connect(archive)) as database:
            database.executescript(f"pragma synchronous = off; {_SCHEMA}")
            index = TurnIndex(archive, database)
            index.catch_up(progress, deadline)
            return job(index)

    try:
        return attempt()
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
    archive.discard_index()
    return attempt()


def _connect(archive: Archive) -> sqlite3.Connection:
    """Open the index or, if it can't be written, a copy in memory that can be brought up to date."""
    file = archive.folder / DERIVED / _FILE
    if archive.is_writable:
        return sqlite3.connect(private_file(file), timeout=archive.wait)
    copy = sqlite3.connect(":memory:")
    if file.exists():
        with closing(sqlite3.connect(file, timeout=archive.wait)) as original:
            original.backup(copy)
    return copy
