"""What the hooks would say to an action, for a person or a program that asks."""

from collections.abc import Iterator

from memlint.memory.view import View
from memlint.recall.moments.action import Action
from memlint.recall.moments.declared import Force
from memlint.recall.moments.excerpts import best_passage
from memlint.recall.moments.lessons import Lessons
from memlint.recall.routing.overlap import first_few
from memlint.recall.routing.router import Route, describe_note

_EFFECTS = {Force.NONE: "shown", Force.TURNS_BACK: "turned back once", Force.REFUSES: "refused"}


def routes_for(view: View, action: Action) -> Iterator[Route]:
    for lesson in Lessons(view).at(action):
        memory = view.memory_of(lesson.source.layer)
        shared = first_few(sorted(lesson.shared, key=lambda term: -lesson.shared[term]))
        reason = lesson.trigger or "has " + ", ".join(f'"{term}"' for term in shared)
        passage = None if lesson.trigger else best_passage(lesson)
        route = describe_note(view, memory, lesson.path, lesson.score, [reason])
        yield route._replace(effect=_EFFECTS[lesson.force], passage=passage.text if passage else "")
