"""What a few of a memory's files are singled out by. With it, nothing has to load them all to find those."""

from collections.abc import Collection
from functools import partial
from itertools import compress
from typing import NamedTuple

from memlint.storage.cache import digest
from memlint.storage.facts import NOTES, Note
from memlint.storage.tables import Tables

_NAMING = ("supersedes", "title", "aliases")


class Outline(NamedTuple):
    unread: list[str]
    private: list[str]  # by their own fields or names
    sessions: list[str]  # of that type
    repeating: list[str]  # listings, stubs and session logs, which say what others do by design
    by_field: dict[str, list[str]]  # the files that set each of `Note.fields`
    succession: str = ""  # stands for all in them that decides which supersedes which; empty if none does


_Marks = tuple[tuple[bool, ...], tuple[str, ...]]  # whether a file is in each of an outline's lists, and its fields


def outline_of(tables: Tables) -> Outline:
    return Outline._make(tables.remember("outline", lambda: tuple(_read(tables))))


def _read(tables: Tables) -> Outline:
    outline = Outline([], [], [], [], {})
    for path, (flags, fields) in tables.remember_each("marks", partial(_marks, tables)).items():
        for paths in compress(outline[:4], flags):
            paths.append(path)
        for field in fields:
            outline.by_field.setdefault(field, []).append(path)
    if "supersedes" not in outline.by_field:
        return outline
    notes = tables.records(NOTES, Note)
    naming = [(path, note.name, note.status, *map(note.fields.get, _NAMING)) for path, note in notes.items()]
    return outline._replace(succession=digest(ascii(naming)))


def _marks(tables: Tables, paths: Collection[str]) -> dict[str, _Marks]:
    from memlint.notes.records import is_session_log

    def marks_of(path: str, note: Note) -> _Marks:
        is_repeating = note.is_listing or note.is_stub or is_session_log(path, note.type)
        return (False, note.is_private, note.type == "session", is_repeating), tuple(note.fields)

    rows = tables.rows_of(paths, NOTES).items()
    marks = {path: marks_of(path, Note._make(row)) if type(row) is tuple else ((True,), ()) for path, row in rows}
    return {path: (flags, fields) for path, (flags, fields) in marks.items() if fields or any(flags)}
