"""Lists of the few files that are unreadable, private or the like, so that finding them doesn't load every file."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from memlint.storage.cache import digest
from memlint.storage.facts import NOTES, Note
from memlint.storage.tables import Tables

_NAMING = ("supersedes", "title", "aliases")


class FileLists(NamedTuple):
    unread: list[str]
    private: list[str]  # by their own fields or names
    sessions: list[str]  # of that type
    repeating: list[str]  # listings, stubs and session logs, which say what others do by design
    by_field: dict[str, list[str]]  # the files that set each of `Note.fields`
    succession: str = ""  # stands for all in them that decides which supersedes which; empty if none does


_Marks = tuple[tuple[str, ...], tuple[str, ...]]  # the names of the lists that a file is in, and its fields


def file_lists(tables: Tables) -> FileLists:
    return FileLists._make(tables.remember("file lists", lambda: tuple(_read(tables))))


def _read(tables: Tables) -> FileLists:
    lists = FileLists([], [], [], [], {})
    for path, (names, fields) in tables.remember_each("marks", partial(_marks, tables)).items():
        for name in names:
            getattr(lists, name).append(path)
        for field in fields:
            lists.by_field.setdefault(field, []).append(path)
    if "supersedes" not in lists.by_field:
        return lists
    notes = tables.records(NOTES, Note)
    naming = [(path, note.name, note.status, *map(note.fields.get, _NAMING)) for path, note in notes.items()]
    return lists._replace(succession=digest(ascii(naming)))


def _marks(tables: Tables, paths: Collection[str]) -> dict[str, _Marks]:
    from memlint.notes.records import is_session_log

    def marks_of(path: str, note: Note) -> _Marks:
        is_in = {
            "private": note.is_private,
            "sessions": note.type == "session",
            "repeating": note.is_listing or note.is_stub or is_session_log(path, note.type),
        }
        return tuple(filter(is_in.get, is_in)), tuple(note.fields)

    rows = tables.rows_of(paths, NOTES).items()
    marks = {path: marks_of(path, Note._make(row)) if type(row) is tuple else (("unread",), ()) for path, row in rows}
    return {path: own for path, own in marks.items() if any(own)}
