"""Ranking a memory's files."""

from datetime import date
from functools import partial
from itertools import islice

from memlint.memory.freshness import last_edit
from memlint.memory.lifecycle import is_live
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.passages import body_start
from memlint.notes.secrets import mask
from memlint.recall.searching.question import Filters, Question
from memlint.recall.searching.results import NOTE, SOURCE, Candidate, Passage, Result, Shortlist
from memlint.recall.text_index import TextIndex
from memlint.storage import layout
from memlint.storage.layout import Role

_OUTDATED = 0.7
# An index only repeats what its notes say.
_ROLE_WEIGHTS = {
    Role.SOURCE: 0.8,
    Role.MATERIAL: 0.6,
    Role.LOG: 0.85,
    Role.ARCHIVE: _OUTDATED,
    Role.CONFLICT: 0.5,
    Role.INDEX: 0.4,
}


def shortlist_notes(view: View, memory: Memory, question: Question) -> Shortlist:
    index, filters = TextIndex.of(memory), question.filters
    roles = [role for role in layout.EVERY_ROLE if filters.wants(_kind(role))]
    exact = index.holding_all(question.verbatim)
    is_narrowed = bool(filters.types or any(filters.period) or question.phrases or exact)
    hits = dict(index.search(question.terms, roles, None if is_narrowed else question.depth))
    closeness = question.meaning.of_notes(memory) if question.meaning else {}
    quoting = index.holding_all(question.phrases) if question.phrases else memory.places

    def passes(path: str) -> bool:
        return path in quoting and _passes(memory, filters, path)

    rankings = (filter(exact.__contains__, hits), hits, closeness)
    chosen = (path for ranking in rankings for path in islice(filter(passes, ranking), question.depth))
    paths = list(dict.fromkeys(chosen))
    counts = {term: count for term in question.terms if (count := index.count(term))}
    holders = index.holders(counts, paths)
    candidates = [
        Candidate(
            hits.get(path, 0),
            frozenset(term for term in counts if path in holders[term].anywhere),
            closeness.get(path, 0),
            _weight(memory, path),
            partial(_passage, memory, path, view.label(memory, path)),
            path in exact,
            frozenset(term for term in counts if path in holders[term].in_head),
        )
        for path in paths
    ]
    return Shortlist(candidates, len(memory.places), counts, is_conversation=False)


def file_day(memory: Memory, path: str) -> date | None:
    """Return the day that a file says it is about, or else that of its last real edit."""
    note = memory.notes[path]
    if stated := note.day("date") or note.day("ingested"):
        return stated
    return last_edit(memory, path)


def _kind(role: str) -> str:
    return SOURCE if role in (Role.SOURCE, Role.MATERIAL) else NOTE


def _passes(memory: Memory, filters: Filters, path: str) -> bool:
    return (
        filters.wants(_kind(memory.places[path].role))
        and (not filters.types or memory.notes[path].type in filters.types)
        and (not any(filters.period) or filters.period.holds(file_day(memory, path)))
    )


def _weight(memory: Memory, path: str) -> float:
    note, role = memory.notes[path], memory.places[path].role
    if note.is_listing:
        return _ROLE_WEIGHTS[Role.INDEX]
    return _ROLE_WEIGHTS.get(role, 1 if is_live(memory, path) else _OUTDATED)


def _passage(memory: Memory, path: str, label: str) -> Passage:
    note, text = memory.notes[path], memory.document(path).masked
    result = Result(
        _kind(memory.places[path].role),
        label,
        file_day(memory, path),
        type=note.type or None,
        shared_by=memory.layer.shared_as or None,
    )
    return Passage(result, text, body_start(text), mask(note.description))
