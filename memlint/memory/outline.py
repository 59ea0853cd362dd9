"""What a few of a memory's files are singled out by. With it, nothing has to load them all to find those."""

from typing import NamedTuple

from memlint.storage.cache import digest
from memlint.storage.facts import NOTES, Note
from memlint.storage.tables import Tables

_NAMING = ("supersedes", "title", "aliases")


class Outline(NamedTuple):
    unread: list[str]
    private: list[str]  # by their own fields or names
    sessions: list[str]  # of that type
    by_field: dict[str, list[str]]  # the files that set each of `Note.fields`
    succession: str = ""  # stands for all in them that decides which supersedes which; empty if none does


def outline_of(tables: Tables) -> Outline:
    return Outline._make(tables.remember("outline", lambda: tuple(_read(tables))))


def _read(tables: Tables) -> Outline:
    outline = Outline(list(tables.unreadable(NOTES)), [], [], {})
    notes = tables.records(NOTES, Note)
    for path, note in notes.items():
        if note.is_private:
            outline.private.append(path)
        if note.type == "session":
            outline.sessions.append(path)
        for field in note.fields:
            outline.by_field.setdefault(field, []).append(path)
    if "supersedes" not in outline.by_field:
        return outline
    naming = [(path, note.name, note.status, *map(note.fields.get, _NAMING)) for path, note in notes.items()]
    return outline._replace(succession=digest(ascii(naming)))
