"""The full-text index of a memory's files, which `route`, `search` and the hooks share.

    files (id, path, content, role)             `content` is the content id, so only what changed is indexed again
    texts (title, summary, body, warnings)      FTS5, with `files.id` as its rowid
    languages (path, name)                      other than English, that a file was stemmed in
    uncarded (path)                             indexed since the cards were last written
    cards, standings, watched                   filled by `moments/`

It holds words and not the text as written: take snippets from `Memory.document`.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memlint.recall.query import TOKENIZER, all_of, as_written, expression
from memlint.storage.layer import Layer
from memlint.storage.layout import EVERY_ROLE

if TYPE_CHECKING:
    from memlint.memory.memory import Memory

_SCHEMA = f"""
    create table if not exists state (id text);
    create table if not exists listing (entries blob);
    create table if not exists uncarded (path blob primary key) without rowid;
    create table if not exists standings (day_and_notes blob);
    create table if not exists watched (places_and_stamp blob);
    create table if not exists languages (path blob, name text);
    create index if not exists languages_by_path on languages (path);
    create table if not exists files (id integer primary key, path blob, content text, role text);
    create index if not exists files_by_path on files (path);
    create table if not exists cards (
        path blob primary key, type text, tokens int, description blob, day int, triggers blob, is_loaded, is_a_rule,
        makes_claims
    );
    create index if not exists cards_with_triggers on cards (path) where triggers not null;
    create virtual table if not exists texts using fts5(title, summary, body, warnings, tokenize = "{TOKENIZER}");
"""
_IN_USE = 0.1  # of the files, for a language
_IN_HEAD = "{title summary}: "


class Weights(NamedTuple):
    """What a word counts for in each part of a file."""

    title: float = 4.0  # its file name, `name` and title
    summary: float = 2.0  # its description, tags and aliases
    body: float = 1.0  # the whole file
    warnings: float = 0.0  # what follows "never", "before" and the like


class Hit(NamedTuple):
    path: str
    score: float  # BM25: above zero, and higher is better


class Holders(NamedTuple):
    anywhere: set[str]
    in_head: set[str]  # in the title or the summary


class TextIndex:
    """It is brought up to date with its memory at the first question."""

    def __init__(self, layer: Layer, read: Callable[[], Memory]) -> None:
        self._read = read
        # Each scope has its own index, so that not even a word's rarity crosses from another.
        self._database = layer.worktree_cache.database(f"text-{layer.view_id}", _SCHEMA, self._catch_up)
        self._query = self._database.query

    @classmethod
    def of(cls, memory: Memory) -> TextIndex:
        return cls(memory.layer, lambda: memory)

    def search(
        self,
        terms: Iterable[str],
        roles: Collection[str] = EVERY_ROLE,
        limit: int | None = None,
        weights: Weights | None = None,
    ) -> list[Hit]:
        """Return the files that hold any of the terms (see `query.terms`), best first."""
        query = f"""
            select path, -bm25(texts, ?, ?, ?, ?) as score from texts cross join files on files.id = texts.rowid
            where texts match ? and role in ({", ".join("?" * len(roles))}) order by score desc, path limit ?
        """
        values = (
            *(weights or Weights()),
            " OR ".join(map(self._expression, terms)) or '""',
            *roles,
            -1 if limit is None else limit,
        )
        hits = (Hit(os.fsdecode(path), score) for path, score in self._query(query, *values))
        # Another process may have indexed a newer file since.
        return [hit for hit in hits if hit.path in self._read().places]

    def count(self, term: str, in_head: bool = False) -> int:
        """Return how many files hold a term."""
        return self._count(_IN_HEAD * in_head + self._expression(term))

    def holding_all(self, phrases: Iterable[str]) -> set[str]:
        query = "select path from texts cross join files on files.id = texts.rowid where texts match ?"
        return {os.fsdecode(path) for (path,) in self._query(query, all_of(phrases))}

    def holders(self, terms: Iterable[str], among: Collection[str]) -> dict[str, Holders]:
        """Return, for each term, which of a few files hold it."""
        query = f"select id, path from files where path in ({', '.join('?' * len(among))})"
        paths = {row: os.fsdecode(path) for row, path in self._query(query, *map(os.fsencode, among))}

        def holding(match: str) -> set[str]:
            # With the plus, FTS5 runs the match once, and not once for each row.
            query = f"select rowid from texts where texts match ? and +rowid in ({', '.join(map(str, paths))})"
            return {paths[row] for (row,) in self._query(query, match)}

        matches = {term: self._expression(term) for term in terms}
        return {term: Holders(holding(match), holding(_IN_HEAD + match)) for term, match in matches.items()}

    @cached_property
    def _languages(self) -> dict[str, float]:
        """Each language, with the share of the files that are in it."""
        return dict(self._query("select name, 1.0 * count(*) / (select count(*) from files) from languages group by 1"))

    def _expression(self, term: str) -> str:
        """Return a term's query. A rare language is a last resort, since its few files would all seem to stand out."""
        languages = [name for name, share in self._languages.items() if share >= _IN_USE]
        if len(languages) < len(self._languages) and not self._count(as_written(term)):
            return expression(term, self._languages)
        return expression(term, languages)

    def _count(self, match: str) -> int:
        return int(self._query("select count(*) from texts where texts match ?", match)[0][0])

    def _catch_up(self, database: sqlite3.Connection) -> None:
        from memlint.recall.text_rows import update_rows

        update_rows(database, self._read())
