"""What a search is asked."""

from typing import TYPE_CHECKING, NamedTuple

from memlint.recall.archive.period import Period
from memlint.recall.searching.results import KINDS, NOTE, SOURCE

if TYPE_CHECKING:
    from memlint.recall.semantic.meaning import Meaning


class Filters(NamedTuple):
    kinds: tuple[str, ...] = ()  # with none, all
    types: tuple[str, ...] = ()  # only notes and sources have one
    period: Period = Period()

    def wants(self, kind: str) -> bool:
        return kind in (self.kinds or KINDS) and (kind in (NOTE, SOURCE) or not self.types)


class Question(NamedTuple):
    text: str
    terms: list[str]
    filters: Filters
    depth: int  # how many candidates each place should offer
    meaning: "Meaning | None"
