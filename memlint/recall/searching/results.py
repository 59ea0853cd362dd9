"""What a search gives."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

NOTE, SOURCE, TRANSCRIPT, ACTIVITY = KINDS = ("note", "source", "transcript", "activity")


class Result(NamedTuple):
    kind: str
    path: str  # from the repository's root, or absolute for a file outside it
    date: date | None
    score: float = 0
    snippet: str = ""
    line: int | None = None  # where a file's snippet starts
    type: str | None = None  # a note's type, or a turn's role
    session: str | None = None
    uuid: str | None = None
    project: str | None = None  # the folder of the project that a turn belongs to
    agent: str | None = None  # that held a turn's session, such as "Codex"
    shared_by: str | None = None  # the shared layer that a file is in


class Passage(NamedTuple):
    result: Result  # as yet without its score and snippet
    text: str  # with secrets masked
    start: int = 0  # where the body begins
    context: str = ""  # the turn before, or a note's description


class Candidate(NamedTuple):
    strength: float  # comparable only within its `Shortlist`
    matched: frozenset[str]  # the terms that it holds
    closeness: float  # in meaning; zero in a search by keywords
    weight: float  # 1 for a curated note, and less for what is raw or outdated
    load: Callable[[], Passage]
    is_exact: bool = False  # it holds the query word for word
    in_head: frozenset[str] = frozenset()  # the terms in its title or description


class Shortlist(NamedTuple):
    """The best of one memory or one archive."""

    candidates: list[Candidate]
    size: int  # how many texts it has
    frequencies: dict[str, int]  # how many of them hold each term
    is_conversation: bool
