"""Cached answers that are looked up a few at a time, each with the state of things in which it held."""

import json
import marshal
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache as memoized
from typing import Any, TypeVar

from memlint.storage.cache import Cache
from memlint.storage.database import JSON_LIST, unpack

Q = TypeVar("Q", bound=Hashable)

_SCHEMA = "create table if not exists answers (question text primary key, state text, data blob);"
_KEPT = 500_000  # of the latest writes


class Answers:
    """A question's `ascii` form is its key, and an answer is of built-in types."""

    def __init__(self, cache: Cache, name: str, variant: str = "") -> None:
        self._database = cache.database(name, _SCHEMA)
        self._key: Callable[[Hashable], str] = memoized(lambda question: f"{variant}{question!a}")

    def get(self, questions: Iterable[Q]) -> dict[Q, tuple[str, Any]]:
        """Return the state and the answer for each question that has one."""
        keys = {self._key(question): question for question in questions}
        query = f"select question, state, data from answers where question in {JSON_LIST}"

        def read(database: sqlite3.Connection) -> dict[Q, tuple[str, Any]]:
            rows = database.execute(query, (json.dumps(list(keys)),))
            return {keys[key]: (state, unpack(data)) for key, state, data in rows}

        return self._database.run(read) if keys else {}

    def put(self, state: str, answers: Mapping[Q, Any]) -> None:
        def write(database: sqlite3.Connection) -> None:
            rows = ((self._key(question), state, marshal.dumps(answer)) for question, answer in answers.items())
            database.executemany("replace into answers values (?, ?, ?)", rows)
            database.execute("delete from answers where rowid < (select max(rowid) from answers) - ?", (_KEPT,))

        if answers:
            self._database.run(write)

    def update(self, state: str, answers: Mapping[Q, Any], earlier: Mapping[Q, tuple[str, Any]]) -> None:
        """Do as `put`, but quicker where an answer is the same as what `get` returned."""
        same = {question for question, answer in answers.items() if earlier.get(question, ())[1:] == (answer,)}
        self.put(state, {question: answer for question, answer in answers.items() if question not in same})
        for then in {earlier[question][0] for question in same}:  # another process may have replaced one since
            keys = json.dumps([self._key(question) for question in same if earlier[question][0] == then])
            self._database.query(
                f"update answers set state = ? where state = ? and question in {JSON_LIST}", state, then, keys
            )
