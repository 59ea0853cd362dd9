"""What a full-text table named `texts` knows about each term."""

import math
import sqlite3
from collections.abc import Iterable

from memlint.recall.query import expression

_FTS5_FLOOR = 1e-6


def frequencies(database: sqlite3.Connection, terms: Iterable[str]) -> dict[str, int]:
    """Return how many rows hold each term, for the terms that any row holds."""
    query = "select count(*) from texts where texts match ?"
    return {term: count for term in terms if (count := database.execute(query, (expression(term),)).fetchone()[0])}


def rarity(frequency: int, size: int) -> float:
    return math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))


def strengths(database: sqlite3.Connection, term: str, rows: list[int], frequency: int, size: int) -> dict[int, float]:
    """Return the term's BM25 in those of the rows that hold it."""
    # The plus keeps SQLite from starting the search anew for each row.
    query = "select rowid, -bm25(texts) from texts where texts match ? and +rowid in (select value from json_each(?))"
    # FTS5 weighs a word at nothing once half of the rows hold it, as in a young archive any word may.
    built_in = max(_FTS5_FLOOR, math.log(max(size - frequency + 0.5, 0.5) / (frequency + 0.5)))
    scale = rarity(frequency, max(size, frequency)) / built_in
    return {row: score * scale for row, score in database.execute(query, (expression(term), str(rows)))}
