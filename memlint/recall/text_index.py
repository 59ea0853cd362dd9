"""The full-text index of a memory's files, which `route` and `search` share.

    files (id, path, content, role)       `content` is the content id, so only what changed is indexed again
    texts (title, summary, body)          FTS5, with `files.id` as its rowid

It holds words and not the text as written: take snippets from `Memory.document`.
"""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.notes.edits import decode
from memlint.progress import with_progress
from memlint.recall.query import TOKENIZER, any_of, expression, indexable
from memlint.storage.layout import EVERY_ROLE, stem_of

_SCHEMA = f"""
    create table if not exists state (listing blob);
    create table if not exists files (id integer primary key, path blob, content text, role text);
    create index if not exists files_by_path on files (path);
    create virtual table if not exists texts using fts5(title, summary, body, tokenize = "{TOKENIZER}");
"""
_IN_HEAD = "{title summary}: "


class Weights(NamedTuple):
    """What a word counts for in each part of a file."""

    title: float = 4.0  # its file name, `name` and title
    summary: float = 2.0  # its description, tags and aliases
    body: float = 1.0  # the whole file


class Hit(NamedTuple):
    path: str
    score: float  # BM25: above zero, and higher is better


class Holders(NamedTuple):
    anywhere: set[str]
    in_head: set[str]  # in the title or the summary


class TextIndex:
    """It is brought up to date with its memory at the first question."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        # Each scope has its own index, so that not even a word's rarity crosses from another.
        self._query = memory.layer.worktree_cache.database(
            f"text-{memory.layer.view_id}", _SCHEMA, self._catch_up
        ).query

    def search(
        self,
        terms: Iterable[str],
        roles: Collection[str] = EVERY_ROLE,
        limit: int | None = None,
        weights: Weights | None = None,
    ) -> list[Hit]:
        """Return the files that hold any of the terms (see `query.terms`), best first."""
        query = f"""
            select path, -bm25(texts, ?, ?, ?) as score from texts cross join files on files.id = texts.rowid
            where texts match ? and role in ({", ".join("?" * len(roles))}) order by score desc, path limit ?
        """
        values = (*(weights or Weights()), any_of(terms), *roles, -1 if limit is None else limit)
        hits = (Hit(os.fsdecode(path), score) for path, score in self._query(query, *values))
        # Another process may have indexed a newer file since.
        return [hit for hit in hits if hit.path in self._memory.places]

    def count(self, term: str, in_head: bool = False) -> int:
        """Return how many files hold a term."""
        match = _IN_HEAD + expression(term) if in_head else expression(term)
        query = "select count(*) from texts where texts match ?"
        return int(self._query(query, match)[0][0])

    def holders(self, terms: Iterable[str], among: Collection[str]) -> dict[str, Holders]:
        """Return, for each term, which of a few files hold it."""
        query = f"select id, path from files where path in ({', '.join('?' * len(among))})"
        paths = {row: os.fsdecode(path) for row, path in self._query(query, *map(os.fsencode, among))}

        def holding(match: str) -> set[str]:
            # With the plus, FTS5 runs the match once, and not once for each row.
            query = f"select rowid from texts where texts match ? and +rowid in ({', '.join(map(str, paths))})"
            return {paths[row] for (row,) in self._query(query, match)}

        matches = {term: expression(term) for term in terms}
        return {term: Holders(holding(match), holding(_IN_HEAD + match)) for term, match in matches.items()}

    def _catch_up(self, database: sqlite3.Connection) -> None:
        files, places = self._memory.snapshot.files, self._memory.places
        listing = os.fsencode("\0".join([f"{files[path]} {place.role} {path}" for path, place in places.items()]))
        if database.execute("select 1 from state where listing = ?", (listing,)).fetchone():
            return
        database.execute("begin immediate")
        (held,) = database.execute("select listing from state").fetchone() or (b"",)
        for gone in _paths_only_in(held, listing):
            database.execute("delete from texts where rowid in (select id from files where path = ?)", (gone,))
            database.execute("delete from files where path = ?", (gone,))
        new = [path for path in map(os.fsdecode, _paths_only_in(listing, held)) if path in self._memory.notes]
        for path, columns in with_progress(self._read(new), self._memory.layer.options.progress, "Indexing", len(new)):
            file = (os.fsencode(path), files[path], places[path].role)
            number = database.execute("insert into files values (null, ?, ?, ?)", file).lastrowid
            database.execute("insert into texts (rowid, title, summary, body) values (?, ?, ?, ?)", (number, *columns))
        database.execute("delete from state")
        database.execute("insert into state values (?)", (listing,))

    def _read(self, paths: list[str]) -> Iterator[tuple[str, list[str]]]:
        for path, data in zip(paths, self._memory.snapshot.read_many(paths), strict=True):
            note = self._memory.notes[path]
            title = " ".join(dict.fromkeys([stem_of(path), note.name, note.title]))
            summary = " ".join([note.description, *note.listed("tags"), *note.listed("aliases")])
            yield path, [indexable(text) for text in (title, summary, decode(data or b""))]


def _paths_only_in(listing: bytes, other: bytes) -> list[bytes]:
    """Return the files that the other listing lacks, or has with another content or role."""
    entries = set(listing.split(b"\0")).difference(other.split(b"\0"), [b""])
    return sorted(entry.split(b" ", 2)[2] for entry in entries)
