"""Embeddings on disk, compared by sqlite-vec. APSW loads it, as many builds of Python's own sqlite3 can't.

The tables are ordinary ones, so that `forget` and `curate` can use them without the extension.
"""

from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import apsw
import numpy as np
import sqlite_vec

from memlint.errors import MemlintError
from memlint.progress import Progress
from memlint.recall.archive.location import private_file
from memlint.recall.semantic.embedder import Embedder, Floats

T = TypeVar("T")

PARAPHRASE = 0.65  # the least cosine of a pair
_BATCH = 50
_BLOCK = 500
_SCHEMA = """
    pragma secure_delete = on;
    pragma synchronous = off;
    create table if not exists model (identity text);
    create table if not exists vectors (key text, part int, vector blob, primary key (key, part));
    create table if not exists pairs (one text, other text, cosine real);
"""


class Vectors:
    """Each text has a key, and a vector for each of its parts."""

    def __init__(self, database: apsw.Connection, embedder: Embedder) -> None:
        self._database = database
        self._embedder = embedder
        if database.execute("select identity from model").fetchall() != [(embedder.identity,)]:
            with database:
                database.execute("delete from vectors; delete from pairs; delete from model")
                database.execute("insert into model values (?)", (embedder.identity,))

    def update(self, keys: Collection[str], parts: Callable[[str], list[str]], progress: Progress | None) -> int:
        """Hold just these keys, and count the new ones. An interrupted run keeps what it has done."""
        held = {key for (key,) in self._database.execute("select key from vectors where part = 0")}
        with self._database as database:
            database.executemany("delete from vectors where key = ?", zip(held.difference(keys)))
        new = [key for key in keys if key not in held]
        for start in range(0, len(new), _BATCH):
            rows = [
                (key, part, self._embedder.embed(text).tobytes())
                for key in new[start : start + _BATCH]
                for part, text in enumerate(parts(key))
            ]
            with self._database as database:
                database.executemany("replace into vectors values (?, ?, ?)", rows)
            if progress:
                progress("Embedding", start + _BATCH, len(new))
        return len(new)

    def closeness(self, vector: Floats) -> dict[str, float]:
        """Return the cosine of each text's closest part, highest first."""
        query = "select key, 1 - min(vec_distance_cosine(vector, ?)) from vectors group by key order by 2 desc"
        return dict(self._database.execute(query, (vector.tobytes(),)))

    def pair_up(self, keys: Collection[str]) -> None:
        """Find the paraphrases among these texts, by their first parts: two that are each other's closest."""
        rows = self._database.execute("select key, vector from vectors where part = 0 order by key")
        vectors = {key: np.frombuffer(vector, np.float32) for key, vector in rows if key in keys}
        names, matrix = list(vectors), np.array(list(vectors.values()))
        closest: dict[str, tuple[str, float]] = {}
        for start in range(0, len(names), _BLOCK):
            for one, cosines in enumerate(matrix[start : start + _BLOCK] @ matrix.T, start):
                cosines[one] = 0
                closest[names[one]] = names[cosines.argmax()], round(float(cosines.max()), 3)
        pairs = [
            (one, other, cosine)
            for one, (other, cosine) in closest.items()
            if cosine >= PARAPHRASE and one < other and closest[other][0] == one
        ]
        with self._database as database:
            database.execute("delete from pairs")
            database.executemany("insert into pairs values (?, ?, ?)", pairs)


def with_vectors(file: Path, embedder: Embedder, job: Callable[[Vectors], T]) -> T:
    """Run a job on the vectors in a file, which is begun anew if it is damaged."""

    def attempt() -> T:
        with closing(apsw.Connection(str(private_file(file)))) as database:
            database.set_busy_timeout(30_000)
            database.enable_load_extension(True)
            database.load_extension(sqlite_vec.loadable_path())
            database.execute(_SCHEMA).fetchall()
            return job(Vectors(database, embedder))

    try:
        try:
            return attempt()
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError):
            file.unlink()
            return attempt()
    except apsw.Error as error:
        raise MemlintError(f"cannot use {file}: {error}. Let any other memlint finish, and try again.") from None
