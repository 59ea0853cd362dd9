"""Results kept by content id. Any of it can be deleted at any moment."""

from __future__ import annotations

import marshal
import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from memlint.storage.build import build_id
from memlint.storage.database import Database, unpack

T = TypeVar("T")

_KEPT = 3  # builds of memlint, variants of a table, and values of a memo
_BUCKETS = 128  # of a table
_SPARE_ROWS = 16  # in a bucket, so that switching branches parses nothing
_SCHEMA = """
    create table if not exists buckets (name text, variant text, number int, data blob);
    create unique index if not exists buckets_in_order on buckets (name, variant, number);
    create table if not exists memos (name text, key text, data blob, primary key (name, key));
"""


class Cache:
    """Lives in `folder`, or in memory without one."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._tables: dict[tuple[str, str], Table] = {}

    @property
    def exists(self) -> bool:
        """Whether it was ever used. Any use, even a look-up, creates it."""
        return self.folder is None or self.folder.is_dir()

    def database(self, name: str, schema: str, catch_up: Callable[[sqlite3.Connection], object] = id) -> Database:
        """Return a database that belongs to this build of memlint, so that it never needs a migration."""
        folder = self.folder
        return Database((lambda: _build_folder(folder) / f"{name}.sqlite") if folder else None, schema, catch_up)

    @cached_property
    def _database(self) -> Database:
        return self.database("facts", _SCHEMA)

    def table(self, name: str, variant: str = "") -> Table:
        """Return a table of results. `variant` stands for whatever they depend on besides their keys."""
        if (name, variant) not in self._tables:
            self._tables[name, variant] = Table(self._database if self.folder else None, name, variant)
        return self._tables[name, variant]

    def get(self, name: str, key: str = "") -> Any:
        query = "select data from memos where name = ? and key = ?"
        return self._database.run(lambda db: (row := db.execute(query, (name, key)).fetchone()) and unpack(row[0]))

    def latest(self, name: str) -> tuple[str, Any]:
        """Return the key and the value that were last put under a name, or an empty key."""
        query = "select key, data from memos where name = ? order by rowid desc limit 1"

        def read(database: sqlite3.Connection) -> tuple[str, Any]:
            row = database.execute(query, (name,)).fetchone()
            return (row[0], unpack(row[1])) if row else ("", None)

        return self._database.run(read)

    def put(self, name: str, key: str, value: Any) -> None:
        def store(database: sqlite3.Connection) -> None:
            database.execute("replace into memos values (?, ?, ?)", (name, key, marshal.dumps(value)))
            newest = "select rowid from memos where name = ?1 order by rowid desc limit ?2"
            database.execute(f"delete from memos where name = ?1 and rowid not in ({newest})", (name, _KEPT))

        self._database.run(store)

    def remember(self, name: str, key: str, compute: Callable[[], T]) -> T:
        """Return the value kept under a key, computing it if need be. It must be of built-in types."""
        value: T | None = self.get(name, key)
        if value is None:
            self.put(name, key, value := compute())
        return value

    def discard(self) -> None:
        import shutil

        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


class Table:
    """A dict that is stored in buckets, so that a few rows and all of them are both quick to read."""

    def __init__(self, database: Database | None, name: str, variant: str) -> None:
        self._database = database
        self._id = (name, variant)
        self._rows: dict[str, Any] = {}
        self._unread = set(range(_BUCKETS) if database else ())

    @property
    def rows(self) -> Mapping[str, Any]:
        self._load(self._unread)
        return self._rows

    def get(self, key: str) -> Any:
        """Return one row, or None."""
        if self._unread and (number := _bucket_of(key)) in self._unread:
            self._load([number])
        return self._rows.get(key)

    def add(self, rows: Mapping[str, Any], in_use: Collection[str]) -> None:
        """Store new rows. A bucket that has grown sheds its oldest rows that are not `in_use`."""
        self._rows.update(rows)
        if rows and self._database:
            self._database.run(lambda database: self._store(database, rows, in_use))

    def _load(self, numbers: Collection[int]) -> None:
        if numbers and self._database:
            self._database.run(lambda database: list(map(self._rows.update, self._read(database, numbers).values())))
            self._unread = self._unread.difference(numbers)

    def _read(self, database: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, dict[str, Any]]:
        listed = ", ".join(map(str, numbers))
        query = f"select number, data from buckets where name = ? and variant = ? and number in ({listed})"
        return {number: unpack(data) for number, data in database.execute(query, self._id)}

    def _store(self, database: sqlite3.Connection, rows: Mapping[str, Any], in_use: Collection[str]) -> None:
        new: dict[int, dict[str, Any]] = defaultdict(dict)
        for key, row in rows.items():
            new[_bucket_of(key)][key] = row
        stored, room = self._read(database, new), 2 * len(in_use) // _BUCKETS + _SPARE_ROWS
        needed = cache(lambda: {*in_use, *rows})
        for number, added in new.items():
            bucket = stored.get(number, {}) | added
            if len(bucket) > room:
                unused = (key for key in list(bucket) if key not in needed())
                for key in islice(unused, min(len(bucket) - room, 2 * len(added))):  # another scope may use the rest
                    del bucket[key]
            database.execute("replace into buckets values (?, ?, ?, ?)", (*self._id, number, marshal.dumps(bucket)))
        newest = "select variant from buckets where name = ?1 group by 1 order by max(rowid) desc limit ?2"
        database.execute(f"delete from buckets where name = ?1 and variant not in ({newest})", (self._id[0], _KEPT))


def _bucket_of(key: str) -> int:
    return crc32(key.encode(errors="replace")) % _BUCKETS


def digest(text: str) -> str:
    """Return a short key for a long text."""
    import hashlib

    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def _build_folder(root: Path) -> Path:
    folder = root / build_id()
    if not folder.is_dir():
        import shutil

        root.mkdir(parents=True, exist_ok=True)
        for old in sorted(root.glob("*/"), key=os.path.getmtime, reverse=True)[_KEPT - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
