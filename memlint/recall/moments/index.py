"""The router's text index, with a card for each note that is in force. It answers without reading the memory."""

from __future__ import annotations

import marshal
import os
import sqlite3
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memlint.memory.view import View
from memlint.notes.triggers import Triggers
from memlint.recall.query import as_written
from memlint.recall.statistics import built_in_rarity
from memlint.recall.text_index import TextIndex, Weights
from memlint.storage.config_file import ConfigError
from memlint.storage.database import unpack
from memlint.storage.layer import Layer
from memlint.storage.layout import is_markdown


class Declaration(NamedTuple):
    path: str
    triggers: Triggers
    is_loaded: bool  # in every session, so that the agent needs no reminder of it
    is_a_rule: bool  # one of the host's rule files


class Mention(NamedTuple):
    """How one note holds a term."""

    path: str
    type: str
    tokens: int
    density: float  # BM25 without the term's rarity: 1 for once in a note of the usual length, and at most 2.2
    in_title: bool
    in_warning: bool


class LessonIndex(TextIndex):
    """It reads the layer only if a note has changed on disk, or the day has."""

    def __init__(self, view: View, layer: Layer) -> None:
        super().__init__(layer, lambda: view.memory_of(layer))
        self._stamps = view.stamps
        self.layer = layer
        self._places: list[str] = []

    def refresh(self) -> None:
        """Catch up now, and not at the first question."""
        self._database.run(id)

    @cached_property
    def declarations(self) -> list[Declaration]:
        def read(database: sqlite3.Connection) -> list[Declaration]:
            rows = database.execute("select path, triggers, is_loaded, is_a_rule from cards where triggers not null")
            return [Declaration(os.fsdecode(path), Triggers(*unpack(data)), *rest) for path, data, *rest in rows]

        return self._database.run(read)

    @cached_property
    def size(self) -> int:
        return int(self._query("select count(*) from files")[0][0])

    def count_as_written(self, term: str) -> int:
        """Return how many files hold a term, other languages' forms of it aside."""
        return self._count(as_written(term))

    def mentions(self, term: str, count: int, weights: Weights) -> list[Mention]:
        """Return the notes without triggers that hold a term, given its `count_as_written`."""
        query = """
            select path, type, tokens, -bm25(texts, ?, ?, ?, ?) / ?, bm25(texts, 1, 0, 0, 0) < 0,
                bm25(texts, 0, 0, 0, 1) < 0
            from texts cross join files on files.id = texts.rowid cross join cards using (path)
            where texts match ? and triggers is null
        """
        rows = self._query(query, *weights, built_in_rarity(count, self.size), as_written(term))
        return [Mention(os.fsdecode(path), *rest) for path, *rest in rows]

    def summary(self, path: str) -> tuple[date | None, str]:
        """Return when a note was last confirmed, and its description."""
        rows = self._query("select day, description from cards where path = ?", os.fsencode(path))
        day, description = rows[0] if rows else (None, b"")
        return date.fromordinal(day) if day else None, description.decode()

    def makes_claims(self, path: str) -> bool:
        """Return whether a note with triggers says anything, besides those, that the code could contradict."""
        return bool(self._query("select 1 from cards where path = ? and makes_claims", os.fsencode(path)))

    def is_memory(self, file: Path) -> bool:
        """Return whether a file is where memory is kept."""
        self.refresh()
        return is_markdown(file.name) and any(map(file.is_relative_to, self._places))

    def _catch_up(self, database: sqlite3.Connection) -> None:
        row = database.execute("select * from watched").fetchone()
        self._places, *seen = unpack(row[0]) if row else ([], None)
        try:
            if seen != [self.layer.today.toordinal(), self._stamps.stamp(self._places)]:
                self._rewrite(database)
        except ConfigError:
            if not row:  # otherwise a slip in the config leaves the last cards in force
                raise

    def _rewrite(self, database: sqlite3.Connection) -> None:
        from memlint.recall.moments.cards import due_cards, places_to_watch, write_cards
        from memlint.recall.text_rows import update_rows

        memory = self._read()
        self._places = places_to_watch(memory)
        stamp = self._stamps.stamp_as_read(self._places, memory.snapshot.taken_at)
        version = database.execute("pragma data_version").fetchone()
        update_rows(database, memory)
        database.commit()  # the cards may have to wait for history, and nothing else should
        cards = due_cards(database, memory)
        database.execute("begin immediate")
        if version != database.execute("pragma data_version").fetchone():  # another hook wrote meanwhile
            update_rows(database, memory)
            cards = due_cards(database, memory)
        write_cards(database, cards)
        database.execute("delete from watched")
        state = self._places, self.layer.today.toordinal(), stamp
        database.execute("insert into watched values (?)", [marshal.dumps(state)])
