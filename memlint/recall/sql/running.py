"""Running a user's query, within limits."""

import json
import math
import re
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import date
from itertools import count
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.memory.view import View
from memlint.notes.text import did_you_mean
from memlint.recall.sql.tables import Table, tables

Cell = str | int | float | None

SECONDS = 5
MAX_ROWS = 200_000
MAX_VALUE = 2**20  # bytes
MAX_RESULT = 50 * 2**20  # characters
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_STEPS = 100  # of SQLite's virtual machine, between looks at the clock


class Answer(NamedTuple):
    columns: list[str]  # no two alike
    rows: list[tuple[Cell, ...]]


def list_tables(view: View) -> Answer:
    listed = tables(view, "").items()
    return Answer(["table", "column"], [(name, column) for name, table in listed for column in table.columns])


def run_query(view: View, query: str, seconds: float, is_shown: Callable[[Sequence[object]], bool] = bool) -> Answer:
    """Run one SELECT on the rows for which `is_shown` holds."""
    available = tables(view, query)
    # Only what the query names is worked out.
    rows = {
        name: list(filter(is_shown, table.rows()))
        for name, table in available.items()
        if re.search(rf"(?i)\b{name}\b", query)
    }
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        for name, table in available.items():
            columns = ", ".join('"' + column.replace('"', '""') + '"' for column in table.columns)
            database.execute(f"create table {name} ({columns})")
            values = (tuple(map(_stored, row)) for row in rows.get(name, ()))
            database.executemany(f"insert into {name} values ({', '.join('?' * len(table.columns))})", values)
        deadline = _restrict(database, seconds)
        try:
            cursor = database.execute(query.removeprefix("\ufeff"))
            if cursor.description is None:
                raise MemlintError("the query is empty. `memlint sql` alone lists the tables.")
            return Answer(_distinct([column[0] for column in cursor.description]), list(_fetch(cursor)))
        except (sqlite3.Error, ValueError, MemoryError) as error:
            if time.monotonic() > deadline:
                raise MemlintError(
                    f"the query was stopped after {seconds:g} seconds. Narrow it, or raise --timeout."
                ) from None
            raise MemlintError(_explain(error, available)) from None


def _restrict(database: sqlite3.Connection, seconds: float) -> float:
    """Allow only reading, until the deadline that is returned."""
    # Their first use declares a table, which the authorizer would refuse.
    database.execute("select 1 from json_each('[]'), json_tree('[]'), pragma_table_info('notes')").fetchall()
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE)
    database.set_authorizer(_authorize)
    deadline = time.monotonic() + seconds
    database.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS)
    return deadline


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    is_reading = action in _READING or (action == sqlite3.SQLITE_PRAGMA and subject == "table_info")
    return sqlite3.SQLITE_OK if is_reading else sqlite3.SQLITE_DENY


def _stored(value: object) -> object:
    if isinstance(value, tuple):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return value.isoformat() if isinstance(value, date) else value


def _fetch(cursor: sqlite3.Cursor) -> Iterator[tuple[Cell, ...]]:
    size = 0
    for number, row in enumerate(cursor, 1):
        cells = tuple(map(_cell, row))
        size += sum(len(str(cell)) for cell in cells)
        if number > MAX_ROWS or size > MAX_RESULT:
            raise MemlintError(f"the result is over {MAX_ROWS:,} rows or {MAX_RESULT // 2**20} MB. Add a LIMIT.")
        yield cells


def _cell(value: Cell | bytes) -> Cell:
    """Return what JSON can hold."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _distinct(names: list[str]) -> list[str]:
    taken: list[str] = []
    for name in names:
        spellings = (name if number == 1 else f"{name}_{number}" for number in count(1))
        taken.append(next(spelling for spelling in spellings if spelling not in taken))
    return taken


def _explain(error: Exception, available: dict[str, Table]) -> str:
    message = str(error).rstrip(".") or "it needs too much memory"
    if re.search("not authorized|authorization denied|may not be modified", message):
        return "`sql` only reads: give it one SELECT. To change a note, edit its file."
    hint = ""
    if missing := re.fullmatch(r"no such (table|column): (?:\w+\.)?(.*)", message):
        columns = (column for table in available.values() for column in table.columns)
        hint = did_you_mean(missing[2], available if missing[1] == "table" else columns)
    return f"the query failed: {message}.{hint} `memlint sql` alone lists the tables and their columns."
