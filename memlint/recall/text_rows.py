"""Filling the tables of a `TextIndex`."""

import os
import re
import sqlite3

from memlint.memory.memory import Memory
from memlint.notes.edits import decode
from memlint.progress import with_progress
from memlint.recall.query import WARNING, indexable, languages_in
from memlint.storage.layout import stem_of


def update_rows(database: sqlite3.Connection, memory: Memory) -> None:
    """Index what has changed in a memory since the tables were last filled."""
    files, places = memory.snapshot.files, memory.places
    listing = os.fsencode("\0".join([f"{files[path]} {place.role} {path}" for path, place in places.items()]))
    if database.execute("select 1 from state where listing = ?", (listing,)).fetchone():
        return
    database.execute("begin immediate")
    (held,) = database.execute("select listing from state").fetchone() or (b"",)
    for gone in _paths_only_in(held, listing):
        database.execute("delete from texts where rowid in (select id from files where path = ?)", (gone,))
        database.execute("delete from languages where path = ?", (gone,))
        database.execute("delete from files where path = ?", (gone,))
    new = [path for path in map(os.fsdecode, _paths_only_in(listing, held)) if path in memory.notes]
    contents = zip(new, memory.snapshot.read_many(new), strict=True)
    for path, data in with_progress(contents, memory.layer.options.progress, "Indexing", len(new)):
        _add(database, memory, path, decode(data or b""))
    database.execute("delete from watched")
    database.execute("delete from state")
    database.execute("insert into state values (?)", (listing,))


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


def _paths_only_in(listing: bytes, other: bytes) -> list[bytes]:
    """Return the files that the other listing lacks, or has with another content or role."""
    entries = set(listing.split(b"\0")).difference(other.split(b"\0"), [b""])
    return sorted(entry.split(b" ", 2)[2] for entry in entries)
