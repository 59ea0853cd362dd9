"""What a few of a memory's files are singled out by. With it, nothing has to load them all to find those."""

from typing import NamedTuple

from memlint.storage.facts import NOTES, Note
from memlint.storage.tables import Tables


class Outline(NamedTuple):
    unread: list[str]
    private: list[str]  # by their own fields or names
    sessions: list[str]  # of that type
    by_field: dict[str, list[str]]  # the files that set each of `Note.fields`


def outline_of(tables: Tables) -> Outline:
    return Outline._make(tables.remember("outline", lambda: tuple(_read(tables))))


def _read(tables: Tables) -> Outline:
    outline = Outline(list(tables.unreadable(NOTES)), [], [], {})
    for path, note in tables.records(NOTES, Note).items():
        if note.is_private:
            outline.private.append(path)
        if note.type == "session":
            outline.sessions.append(path)
        for field in note.fields:
            outline.by_field.setdefault(field, []).append(path)
    return outline
