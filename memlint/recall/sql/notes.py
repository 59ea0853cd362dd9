"""The `notes` table, which has a column for each frontmatter field."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date

from memlint.memory.freshness import freshness, last_edit
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.fields import KNOWN_FIELDS, LIST_FIELDS, items_of
from memlint.notes.secrets import mask
from memlint.storage.facts import Note
from memlint.storage.layout import Role

MAX_FIELDS = 500  # the commonest. All are in `fields`
_FROM_HISTORY = ("freshness", "age_days", "first_commit", "last_edit")
_OWN = ("path", "name", "description", "type", "title", "file_role", *_FROM_HISTORY, "fields")
_ALWAYS = sorted(KNOWN_FIELDS.difference(_OWN, ["metadata"]))
_LARGEST_INTEGER = 2**63 - 1


class NotesTable:
    def __init__(self, view: View) -> None:
        self._view, memories = view, view.layers
        fields = [item for memory in memories for note in memory.notes.values() for item in _by_column(note).items()]
        counts = Counter(column for column, _ in fields)
        self._fields = list(dict.fromkeys([*_ALWAYS, *sorted(column for column, _ in counts.most_common(MAX_FIELDS))]))
        # One objection or several: `json_each` should read both.
        self._lists = {column for column, value in fields if isinstance(value, list)}
        self.columns = (*_OWN, *self._fields)

    def rows(self, query: str) -> Iterator[tuple[object, ...]]:
        """Yield a row for each file. History is most of the work, so it is read only if the query could tell."""
        needs_history = any(word in query.lower().replace("(*)", "") for word in (*_FROM_HISTORY, "*", "natural"))
        for memory in self._view.layers:
            for path, note in sorted(memory.notes.items()):
                role, fields = memory.places[path].role, _by_column(note)
                words = (mask(text) or None for text in (note.name, note.description, note.type, note.title))
                yield (
                    mask(self._view.label(memory, path)),
                    *words,
                    role,
                    *(_history(memory, path) if needs_history else [None] * len(_FROM_HISTORY)),
                    _json(_masked("", note.fields)),
                    *(self._cell(column, fields[column]) if column in fields else None for column in self._fields),
                )

    def _cell(self, column: str, value: object) -> object:
        if column in LIST_FIELDS:
            value = items_of(column, value)
        elif column in self._lists and not isinstance(value, list):
            value = [value]
        value = _masked(column, value)
        if isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
            return str(value)
        return _json(value) if isinstance(value, list | dict) else value


def _by_column(note: Note) -> dict[str, object]:
    """Return a note's fields by their columns' names, which in SQL ignore case."""
    named = ((mask(key).lower().replace("\0", ""), value) for key, value in note.fields.items() if value is not None)
    return {f"field_{key}" if key in _OWN else key: value for key, value in named if key != "title"}


def _masked(key: str, value: object) -> object:
    """Return a value with its secrets masked. The field's name may be all that marks it as one."""
    if isinstance(value, dict):
        return {mask(str(inner)): _masked(str(inner), item) for inner, item in value.items()}
    if isinstance(value, list):
        return [_masked(key, item) for item in value]
    return mask(f"{key}: {value}")[len(key) + 2 :] if isinstance(value, str) else value


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _history(memory: Memory, path: str) -> tuple[object, ...]:
    found = freshness(memory, path) if memory.places[path].role == Role.NOTE else None
    decay = (found.value and round(found.value, 3), found.age) if found else (None, None)
    return *decay, _first_commit(memory, path), last_edit(memory, path)


def _first_commit(memory: Memory, path: str) -> date | None:
    versions = memory.past.versions(path)
    is_known = versions and versions[-1].commit and not versions[-1].boundary
    return date.fromordinal(versions[-1].day) if is_known else None
