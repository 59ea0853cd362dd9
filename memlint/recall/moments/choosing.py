"""From the possible lessons to those that are shown, and the passage of each that applies."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.memory.template import is_template_page
from memlint.memory.view import View
from memlint.notes.passages import LONGEST, passage_spans
from memlint.notes.terms import stem
from memlint.notes.words import words
from memlint.recall.moments.action import Action, inside
from memlint.recall.moments.clues import Clues
from memlint.recall.moments.declared import Force
from memlint.recall.moments.lessons import MOST_BY_TEXT, Lesson
from memlint.recall.query import indexable
from memlint.recall.routing.candidates import Candidates
from memlint.recall.text_rows import WARNING
from memlint.storage.layout import is_markdown

_WARNS = 1.3  # what a passage gains if it says what to do


class Passage(NamedTuple):
    line: int
    text: str  # with secrets masked


def chosen_lessons(view: View, action: Action, possible: Iterable[Lesson]) -> list[Lesson]:
    """Return those of the lessons that are in force, and that the agent hasn't loaded anyway."""
    candidates = cache(lambda layer: Candidates(view.memory_of(layer)))
    chosen: list[Lesson] = []
    for lesson in possible:
        own, path = candidates(lesson.layer), lesson.path
        if lesson.trigger:
            is_wanted = own.is_in_force(path) and (lesson.force == Force.REFUSES or not own.is_loaded(path))
        else:
            is_wanted = len(chosen) < MOST_BY_TEXT and own.allows(path) and not is_template_page(own.memory, path)
            is_wanted = is_wanted and not _writes_a_note(view, action)
        chosen += [lesson] * is_wanted
    return chosen


def best_passage(memory: Memory, path: str, shared: Clues) -> Passage | None:
    """Return the passage of a note that has the most of what it shares with an action."""
    document = memory.document(path)
    wanted = {_stemmed(term): weight for term, weight in shared.items()}

    def worth(span: tuple[int, int]) -> float:
        text = document.text[slice(*span)]
        held = _stemmed(indexable(text))
        weight = sum(weight for term, weight in wanted.items() if term in held)
        return weight * (_WARNS if re.search(WARNING, text.lower()) else 1)

    if (best := max(passage_spans(document), key=worth, default=None)) is None:
        return None
    text = document.masked[best.start : best.end]
    return Passage(document.position(best.start)[0], text if len(text) <= 2 * LONGEST else f"{text[:LONGEST]} […]")


def _writes_a_note(view: View, action: Action) -> bool:
    """Return whether an action writes to a store, whose other notes its words would match for no reason."""
    written = ((memory, path) for memory in view.with_notes for path in inside(memory.layer.root, action.changed))
    return any(is_markdown(path) and memory.layout.is_in_store(path) for memory, path in written)


def _stemmed(text: str) -> str:
    return f" {' '.join(stem(word) or word for word in words(text))} "
