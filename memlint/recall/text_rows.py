"""Filling the tables of a `TextIndex`."""

import os
import re
import sqlite3

from memlint.memory.memory import Memory
from memlint.notes.edits import decode
from memlint.progress import with_progress
from memlint.recall.query import WARNING, indexable, languages_in
from memlint.storage.layout import stem_of
from memlint.storage.tables import path_of


def update_rows(database: sqlite3.Connection, memory: Memory) -> None:
    """Index what has changed in a memory since the tables were last filled."""
    if database.execute("select 1 from state where id = ?", (memory.tables.id,)).fetchone():
        return
    if not database.in_transaction:
        database.execute("begin immediate")
    (held,) = database.execute("select entries from listing").fetchone() or (b"",)
    before, now = set(os.fsdecode(held).split("\0")) - {""}, set(memory.tables.keys)
    for gone in ((os.fsencode(path),) for path in _paths_of(before - now)):
        database.execute("delete from texts where rowid in (select id from files where path = ?)", gone)
        for table in ("languages", "files", "cards"):
            database.execute(f"delete from {table} where path = ?", gone)
    new = [path for path in _paths_of(now - before) if path in memory.notes]
    contents = zip(new, memory.snapshot.read_many(new), strict=True)
    for path, data in with_progress(contents, memory.layer.options.progress, "Indexing", len(new)):
        _add(database, memory, path, decode(data or b""))
    for table in ("watched", "state", "listing"):
        database.execute(f"delete from {table}")
    database.execute("insert into state values (?)", (memory.tables.id,))
    database.execute("insert into listing values (?)", (os.fsencode("\0".join(memory.tables.keys)),))


def _add(database: sqlite3.Connection, memory: Memory, path: str, text: str) -> None:
    note, file = memory.notes[path], (os.fsencode(path), memory.snapshot.files[path], memory.places[path].role)
    number = database.execute("insert into files values (null, ?, ?, ?)", file).lastrowid
    title = " ".join(dict.fromkeys([stem_of(path), note.name, note.title]))
    summary = " ".join([note.description, *note.listed("tags"), *note.listed("aliases")])
    warnings, languages = " ".join(re.findall(WARNING, text.lower())), languages_in(text)
    columns = (indexable(column, languages) for column in (title, summary, text, warnings))
    database.execute(
        "insert into texts (rowid, title, summary, body, warnings) values (?, ?, ?, ?, ?)", (number, *columns)
    )
    database.executemany("insert into languages values (?, ?)", ((file[0], language) for language in languages))
    database.execute("insert or ignore into uncarded values (?)", file[:1])


def _paths_of(keys: set[str]) -> list[str]:
    return sorted(map(path_of, keys))
