"""One ranking out of several memories and archives.

BM25 scores don't compare across indexes. What does is coverage: the share of the query that a text holds, with rare
words counting for more. A note that covers as much as a conversation ranks above it, by its higher standing.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from memlint.errors import MemlintError
from memlint.memory.view import View
from memlint.recall.archive.store import open_archive
from memlint.recall.query import quoted_phrases, terms
from memlint.recall.searching import reach
from memlint.recall.searching.note_ranking import shortlist_notes
from memlint.recall.searching.question import Filters, Question
from memlint.recall.searching.relevance import any_is_relevant
from memlint.recall.searching.results import ACTIVITY, NOTE, SOURCE, TRANSCRIPT, Candidate, Passage, Result, Shortlist
from memlint.recall.searching.snippets import snippet
from memlint.recall.searching.turn_index import with_index
from memlint.recall.searching.turn_ranking import shortlist_turns
from memlint.recall.statistics import rarity

MAX_LIMIT = 1000
_DEPTH = 50
_BM25_SHARE = 0.35  # of a note's score. The rest is coverage alone
_EXACT = 4.0  # more than all else together
_CLOSENESS = 1.0
_RERANKED = 24
_RERANKER = 0.07  # for each unit of its logit


def best_matches(
    view: View,
    query: str,
    limit: int = 10,
    filters: Filters | None = None,
    *,
    everywhere: bool = False,
    semantic: bool = False,
) -> list[Result]:
    """Return the best matches first. `everywhere` crosses scopes and projects, so it is never offered to an agent."""
    if not 1 <= limit <= MAX_LIMIT:
        raise MemlintError(f"the limit must be from 1 to {MAX_LIMIT}.")
    query, meaning = query.encode(errors="replace").decode(), None
    if semantic:
        from memlint.recall.semantic import load_meaning

        meaning = load_meaning(query, view.project.options.progress)
    question = Question(query, terms(query), filters or Filters(), max(limit, _DEPTH), meaning, quoted_phrases(query))
    if not question.terms:
        return []
    if not any_is_relevant(shortlists := list(_shortlists(view, question, everywhere)), question):
        return []
    ranked = sorted(_scored(shortlists), key=lambda pair: -pair[0])
    if meaning:
        head = ranked[:_RERANKED]
        verdicts = meaning.relevances([candidate.load() for _, candidate in head], question.terms)
        ranked[:_RERANKED] = [
            (score + candidate.weight * _RERANKER * verdict, candidate)
            for (score, candidate), verdict in zip(head, verdicts, strict=True)
        ]
        ranked.sort(key=lambda pair: -pair[0])
    return [_result(score, candidate.load(), question) for score, candidate in ranked[:limit]]


def _shortlists(view: View, question: Question, everywhere: bool) -> Iterator[Shortlist]:
    wants = question.filters.wants
    if wants(NOTE) or wants(SOURCE):
        for memory in reach.every_memory(view) if everywhere else view.layers:
            yield shortlist_notes(view, memory, question)
    if wants(TRANSCRIPT) or wants(ACTIVITY):
        for folder in reach.archive_folders(view, everywhere):
            with open_archive(folder) as archive:
                if not archive.last_id:
                    continue
                shortlist = with_index(
                    archive, partial(shortlist_turns, question=question), view.project.options.progress
                )
            yield shortlist


def _scored(shortlists: list[Shortlist]) -> Iterator[tuple[float, Candidate]]:
    size = sum(shortlist.size for shortlist in shortlists)
    frequencies = sum((Counter(shortlist.frequencies) for shortlist in shortlists), Counter[str]())
    weights = {term: rarity(min(count, size), size) for term, count in frequencies.items()}

    def coverage(candidate: Candidate) -> float:
        return sum(weights[term] for term in sorted(candidate.matched)) / (sum(weights.values()) or 1)

    for shortlist in (shortlist for shortlist in shortlists if shortlist.candidates):
        best = max(shortlist.candidates, key=lambda candidate: candidate.strength)
        for candidate in shortlist.candidates:
            share = candidate.strength / (best.strength or 1)
            if shortlist.is_conversation:  # its own order knows more than coverage does
                relevance = coverage(best) * share
            else:
                relevance = coverage(candidate) * (1 - _BM25_SHARE + _BM25_SHARE * share)
            yield (
                candidate.weight * (relevance + _EXACT * candidate.is_exact + _CLOSENESS * candidate.closeness),
                candidate,
            )


def _result(score: float, passage: Passage, question: Question) -> Result:
    text, line = snippet(passage.text, question.terms, passage.start, [*question.verbatim, *question.phrases])
    return passage.result._replace(score=round(score, 4), snippet=text, line=None if passage.result.uuid else line)
