"""Whether a search has found anything. Some text always ranks first, if it shares a single word with the query."""

import re
from collections import Counter
from collections.abc import Sequence

from memlint.notes.words import UNSPACED, fold
from memlint.recall.routing.vocabulary import is_distinctive
from memlint.recall.searching.question import Question
from memlint.recall.searching.results import Candidate, Shortlist
from memlint.recall.statistics import relative_rarity

_NAME = r"\b[A-Za-z]+[A-Z\d]\w*"  # such as ECONNRESET or TS2307
_ENOUGH = 0.33  # of what the query's words weigh. One that no text has weighs the most
_SEVERAL = 2  # rare words, which are enough in a query of any length
_RARE = 0.75


def any_is_relevant(shortlists: Sequence[Shortlist], question: Question) -> bool:
    """Return whether a text has a fair share of the query, a rare word of it in its title, or a name from the code."""
    # Chinese comes as pairs of characters, most of which are no words.
    if question.meaning or question.phrases or re.search(f"[{UNSPACED}]", question.text):
        return True
    size = sum(shortlist.size for shortlist in shortlists)
    counts = sum((Counter(shortlist.frequencies) for shortlist in shortlists), Counter[str]())
    telling = (term for term in question.terms if is_distinctive(term) and " " not in term)
    weights = {term: relative_rarity(counts[term], size) for term in telling}
    names = {*(term for term in question.terms if " " in term), *map(fold, re.findall(_NAME, question.text))}

    def is_relevant(candidate: Candidate, is_a_turn: bool) -> bool:
        shared = sum(weights.get(term, 0) for term in candidate.matched)
        is_its_subject = any(weights.get(term, 0) >= _RARE for term in candidate.in_head)
        is_enough = shared >= min(_SEVERAL, _ENOUGH * sum(weights.values()))
        # A turn is short, so that several words seldom meet in it by chance.
        is_enough |= is_a_turn and len(candidate.matched & weights.keys()) >= max(_SEVERAL, _ENOUGH * len(weights))
        return is_enough or is_its_subject or candidate.is_exact or not names.isdisjoint(candidate.matched)

    return any(is_relevant(each, own.is_conversation) for own in shortlists for each in own.candidates)
