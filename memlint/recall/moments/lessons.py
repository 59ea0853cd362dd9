"""Choosing the notes for an action: all that declare it, and at most two that their text commends."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memlint.memory.view import View
from memlint.recall.moments.action import Action
from memlint.recall.moments.by_text import THRESHOLD, weigh_notes
from memlint.recall.moments.clues import Clues, circumstances, clues_of
from memlint.recall.moments.declared import Force, fired_triggers
from memlint.recall.moments.index import LessonIndex

_MOST = 2  # unless more declare the action


class Lesson(NamedTuple):
    source: LessonIndex
    path: str
    force: Force
    trigger: str  # how one fired; empty for a match by text
    shared: Clues  # with the action, for a match by text
    score: float = 0

    @property
    def file(self) -> Path:
        return self.source.layer.root / self.path


def lesson_indexes(view: View) -> list[LessonIndex]:
    return [LessonIndex(layer, partial(view.memory_of, layer)) for layer in view.note_layers]


def lessons_for(indexes: list[LessonIndex], action: Action) -> list[Lesson]:
    """Return the notes that apply to an action, the strongest first. Usually there are none."""
    declared = [Lesson(index, *fired, {}) for index in indexes for fired in fired_triggers(index, action)]
    declared.sort(key=lambda lesson: (-lesson.force, lesson.path))
    room = max(0, _MOST - len(declared))
    return declared + sorted(_by_text(indexes, action) if room else (), key=lambda lesson: -lesson.score)[:room]


def _by_text(indexes: list[LessonIndex], action: Action) -> Iterator[Lesson]:
    # The words of a note that is being written would match its neighbours for no reason.
    if any(index.is_memory(file) for index in indexes for file in action.changed[:1]):
        return
    if clues := clues_of(action, indexes[0].layer.checkout.root):
        for index in indexes:
            likely = (each for each in weigh_notes(index, clues, circumstances(action)) if each.score > THRESHOLD)
            yield from (Lesson(index, each.path, Force.NONE, "", each.shared, each.score) for each in likely)
