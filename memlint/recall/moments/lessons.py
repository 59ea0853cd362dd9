"""Choosing the notes for an action: all that declare it, and at most two that their text commends."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memlint.recall.moments.action import Action
from memlint.recall.moments.by_text import THRESHOLD, weigh_notes
from memlint.recall.moments.clues import Clues, circumstances, clues_of
from memlint.recall.moments.declared import Force, fired_triggers
from memlint.recall.text_index import TextIndex
from memlint.storage.layer import Layer

if TYPE_CHECKING:
    from memlint.memory.view import View

MOST_BY_TEXT = 2


class Lesson(NamedTuple):
    layer: Layer
    path: str
    force: Force
    trigger: str  # how one fired; empty for a match by text
    shared: Clues  # with the action, for a match by text
    score: float = 0

    @property
    def file(self) -> Path:
        return self.layer.root / self.path


def text_index(view: View, layer: Layer) -> TextIndex:
    return TextIndex(layer, partial(view.memory_of, layer))


def possible_lessons(view: View, action: Action) -> list[Lesson]:
    """Return what the index alone can tell, the strongest first. Some of these may no longer be in force."""
    clues, found = clues_of(action, view.project.checkout.root), []
    kind = circumstances(action) if clues else {}
    for layer in view.note_layers:
        index = text_index(view, layer)
        found += [Lesson(layer, *fired, {}) for fired in fired_triggers(layer, index, action)]
        likely = (evidence for evidence in weigh_notes(index, clues, kind) if evidence.score > THRESHOLD)
        found += [Lesson(layer, each.path, Force.NONE, "", each.shared, each.score) for each in likely]
    return sorted(found, key=lambda lesson: (-lesson.force, not lesson.trigger, -lesson.score, lesson.path))
