"""Choosing the notes for an action: all that declare it, and at most two that their text commends."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.hosts.base import Host
from memlint.memory.view import View
from memlint.recall.moments.action import Action
from memlint.recall.moments.by_text import THRESHOLD, weigh_notes
from memlint.recall.moments.circumstances import circumstances
from memlint.recall.moments.clues import Clues, clues_of
from memlint.recall.moments.declared import Force, fired_triggers
from memlint.recall.moments.index import LessonIndex
from memlint.storage.layout import Role, stem_of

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


class Lessons:
    """The notes that a project's agent can be reminded of."""

    def __init__(self, view: View, host: Host = HOST) -> None:
        self._view, self._host = view, host
        self._checkout = view.project.checkout
        # In a linked project's worktree, the agent saves its notes in the main checkout.
        self._main_checkout = [] if view.main_checkout is view else [view.main_checkout.layer]
        self.indexes = [LessonIndex(view, layer) for layer in (*self._main_checkout, *view.note_layers)]

    def at(self, action: Action) -> list[Lesson]:
        """Return the notes that apply to an action, the strongest first. Usually there are none."""
        declared = sorted(filter(self._counts, self._declared(action)), key=lambda each: (-each.force, each.path))
        room = max(0, _MOST - len(declared))
        by_text = filter(self._counts, self._by_text(action) if room else ())
        return declared + sorted(by_text, key=lambda lesson: -lesson.score)[:room]

    def _counts(self, lesson: Lesson) -> bool:
        """Return False for a worktree's copy of a note that the main checkout has too."""
        is_own = lesson.source.layer.root == self._checkout.root
        return not (is_own and any((layer.root / lesson.path).exists() for layer in self._main_checkout))

    def _declared(self, action: Action) -> Iterator[Lesson]:
        for index in self.indexes:
            fired = fired_triggers(index, action, self._checkout, self._host)
            yield from (self._heeded(Lesson(index, *each, {})) for each in fired)

    def _heeded(self, lesson: Lesson) -> Lesson:
        """Return a shared note without its force, if the project contradicts it or has a note of the same name."""
        if not (lesson.force and lesson.source.layer.shared_as):
            return lesson
        from memlint.memory.conflicts import overruled_in

        overruled = {each.path for each in overruled_in(self._view, self._view.memory_of(lesson.source.layer))}
        has_namesake = stem_of(lesson.path) in map(stem_of, self._view.main.paths_with_role(Role.NOTE))
        return lesson._replace(force=Force.NONE) if has_namesake or lesson.path in overruled else lesson

    def _by_text(self, action: Action) -> Iterator[Lesson]:
        # The words of a note that is being written would match its neighbours for no reason.
        if any(index.is_memory(file) for index in self.indexes for file in action.changed[:1]):
            return
        if clues := clues_of(action, self._checkout):
            for index in self.indexes:
                likely = (each for each in weigh_notes(index, clues, circumstances(action)) if each.score > THRESHOLD)
                yield from (Lesson(index, each.path, Force.NONE, "", each.shared, each.score) for each in likely)
