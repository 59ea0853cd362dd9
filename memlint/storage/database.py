"""A cache's SQLite file, which recovers from its own damage."""

import marshal
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

JSON_LIST = "(select value from json_each(?))"  # any number of values, as one parameter
_FOR_A_NEW_FILE = "pragma page_size = 32768; pragma auto_vacuum = full;"  # the second writes, even if it is set
_MAPPED = 2**28  # bytes that are read in place, and not copied page by page
_PASSING = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR")


class Database:
    """A damaged file is begun anew. One that is locked or can't be written is done without, in memory."""

    def __init__(
        self, locate: Callable[[], Path] | None, schema: str, catch_up: Callable[[sqlite3.Connection], object] = id
    ) -> None:
        """`catch_up` brings the tables up to date, before the first job and after each recovery."""
        self._locate = locate
        self._schema = schema
        self._catch_up = catch_up
        self._connection: sqlite3.Connection | None = None
        self._is_current = self._was_damaged = False

    def query(self, sql: str, *values: object) -> list[Any]:
        return self.run(lambda connection: connection.execute(sql, values).fetchall())

    def run(self, job: Callable[[sqlite3.Connection], T], current: bool = True) -> T:
        """Run a job in one transaction, and again if the file fails it. Without `current`, skip catching up."""
        while True:
            try:
                connection = self._connection or self._connect()
                with connection:
                    if current and not self._is_current:
                        self._catch_up(connection)
                        connection.commit()
                        self._is_current = True
                    return job(connection)
            except sqlite3.Error as error:
                if self._locate is None:
                    raise
                self._recover(self._locate, error)

    def _connect(self) -> sqlite3.Connection:
        try:
            location = self._locate() if self._locate else ":memory:"
        except OSError:
            self._locate, location = None, ":memory:"
        self._connection = sqlite3.connect(location, timeout=10)
        is_new = self._connection.execute("pragma page_count").fetchone() == (0,)
        self._connection.executescript(
            f"pragma synchronous = off; pragma mmap_size = {_MAPPED}; {_FOR_A_NEW_FILE * is_new} {self._schema}"
        )
        return self._connection

    def _recover(self, locate: Callable[[], Path], error: sqlite3.Error) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_current = None, False
        if is_damage(error) and not self._was_damaged:
            self._was_damaged = True
            with suppress(OSError):
                locate().unlink()
        else:
            self._locate = None


def is_damage(error: sqlite3.Error) -> bool:
    """Return whether an error comes from a damaged file, and not from a lock, a full disk or a permission."""
    return not getattr(error, "sqlite_errorname", "").startswith(_PASSING)


def unpack(data: bytes) -> Any:
    """Return a cached value. Call it within a job, so that a damaged one counts as damage to its file."""
    try:
        return marshal.loads(data)
    except (EOFError, TypeError, ValueError) as error:
        raise sqlite3.DatabaseError(f"damaged cache entry: {error}") from None
