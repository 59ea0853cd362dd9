"""Whether a search has found anything. Some text always ranks first, if it shares a single word with the query."""

import re
from collections.abc import Iterable

from memlint.notes.words import UNSPACED, fold
from memlint.recall.routing.vocabulary import is_distinctive
from memlint.recall.searching.question import Question
from memlint.recall.searching.results import Candidate

_NAME = r"\b[A-Za-z]+[A-Z\d]\w*"  # such as ECONNRESET or TS2307
_ENOUGH = 0.34  # of the query's telling words
_ENOUGH_WITH_SEVERAL = 0.2


def any_is_relevant(candidates: Iterable[Candidate], question: Question) -> bool:
    """Return whether a text has a fair share of the query's words, one in its title, or a name from the code."""
    # Chinese comes as pairs of characters, most of which are no words.
    if question.meaning or question.phrases or re.search(f"[{UNSPACED}]", question.text):
        return True
    wanted = {term for term in question.terms if is_distinctive(term) and " " not in term}
    names = {*(term for term in question.terms if " " in term), *map(fold, re.findall(_NAME, question.text))}

    def is_relevant(candidate: Candidate) -> bool:
        shared = len(candidate.matched & wanted)
        is_enough = shared >= (_ENOUGH_WITH_SEVERAL if shared > 1 else _ENOUGH) * len(wanted)
        return is_enough or candidate.is_exact or bool(candidate.in_head & wanted or candidate.matched & names)

    return any(map(is_relevant, candidates))
