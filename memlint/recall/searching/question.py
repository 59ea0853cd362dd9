"""What a search is asked."""

from typing import TYPE_CHECKING, NamedTuple

from memlint.recall.archive.period import Period
from memlint.recall.query import phrase
from memlint.recall.searching.results import KINDS, NOTE, SOURCE

if TYPE_CHECKING:
    from memlint.recall.semantic.meaning import Meaning

_VERBATIM = (3, 300)  # words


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
    phrases: list[str]  # that a result must hold

    @property
    def verbatim(self) -> list[str]:
        """The whole query as a phrase, if it is too long to be in a text by chance."""
        whole = phrase(self.text)
        return [whole] if _VERBATIM[0] <= len(whole.split()) <= _VERBATIM[1] and len(self.terms) > 1 else []
