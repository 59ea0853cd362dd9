"""Ranking a memory's files."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path

from memlint.memory.memory import Memory
from memlint.notes.secrets import mask
from memlint.recall.query import expression
from memlint.recall.searching.reach import shown_path
from memlint.recall.searching.results import NOTE, SOURCE, Candidate, Filters, Passage, Question, Result, Shortlist
from memlint.recall.searching.statistics import frequencies
from memlint.recall.text_index import TextIndex
from memlint.storage import layout

_HEADER = r"(?s)---[ \t]*\n.*?\n---[ \t]*\n"  # near enough for a snippet, and YAML is slow to import
_OUTDATED = 0.7
# An index only repeats what its notes say.
_ROLE_WEIGHTS = {
    layout.SOURCE: 0.8,
    layout.LOG: 0.85,
    layout.ARCHIVE: _OUTDATED,
    layout.CONFLICT: 0.5,
    layout.INDEX: 0.4,
}


def shortlist_notes(memory: Memory, question: Question, root: Path) -> Shortlist:
    """Files outside `root` get absolute paths."""
    index, filters = TextIndex(memory), question.filters
    roles = [role for role in layout.EVERY_ROLE if filters.wants(_kind(role))]
    is_narrowed = bool(filters.types or any(filters.period))
    hits = dict(index.search(question.terms, roles, None if is_narrowed else question.depth))
    closeness = question.meaning.of_notes(memory) if question.meaning else {}
    passes = partial(_passes, memory, filters)
    chosen = (path for ranking in (hits, closeness) for path in islice(filter(passes, ranking), question.depth))
    paths = list(dict.fromkeys(chosen))
    counts = frequencies(index.database, question.terms)
    matched = _matched(index, list(counts), paths)
    candidates = [
        Candidate(
            hits.get(path, 0),
            frozenset(matched[path]),
            closeness.get(path, 0),
            _weight(memory, path),
            partial(_passage, memory, path, root),
        )
        for path in paths
    ]
    return Shortlist(candidates, len(memory.places), counts, is_conversation=False)


def file_day(memory: Memory, path: str) -> date | None:
    """The day that a file says it is about, or else that of its last real edit."""
    note = memory.notes[path]
    if stated := note.day("date") or note.day("ingested"):
        return stated
    return last_edit(memory, path)


def last_edit(memory: Memory, path: str) -> date | None:
    """None where history doesn't say."""
    day = memory.past.last_edit(path)[0]
    if day is None and memory.places[path].role not in (layout.NOTE, *layout.HOST_LOADED):
        edits = (version for version in memory.past.versions(path) if version.old != version.new)
        day = None if (edit := next(edits, None)) is None or edit.boundary else edit.day
    return date.fromordinal(day) if day else None


def _kind(role: str) -> str:
    return SOURCE if role == layout.SOURCE else NOTE


def _passes(memory: Memory, filters: Filters, path: str) -> bool:
    return (
        filters.wants(_kind(memory.places[path].role))
        and (not filters.types or memory.notes[path].type in filters.types)
        and (not any(filters.period) or filters.period.holds(file_day(memory, path)))
    )


def _matched(index: TextIndex, terms: list[str], paths: list[str]) -> dict[str, set[str]]:
    query = """
        select path from texts cross join files on files.id = texts.rowid
        where texts match ? and +texts.rowid in (select value from json_each(?))
    """
    named = f"select id from files where path in ({', '.join('?' * len(paths))})"
    rows = str([row for (row,) in index.database.execute(named, list(map(os.fsencode, paths)))])
    matched = defaultdict(set)
    for term in terms:
        for (path,) in index.database.execute(query, (expression(term), rows)):
            matched[os.fsdecode(path)].add(term)
    return matched


def _weight(memory: Memory, path: str) -> float:
    note, role = memory.notes[path], memory.places[path].role
    if note.is_listing:
        return _ROLE_WEIGHTS[layout.INDEX]
    return _OUTDATED if note.status == "superseded" else _ROLE_WEIGHTS.get(role, 1)


def _passage(memory: Memory, path: str, root: Path) -> Passage:
    note, text = memory.notes[path], mask(memory.document(path).text)
    result = Result(
        _kind(memory.places[path].role),
        shown_path(memory.workspace, path, root),
        file_day(memory, path),
        type=mask(note.type) or None,
    )
    header = re.match(_HEADER, text)
    return Passage(result, text, header.end() if header else 0, mask(note.description))
