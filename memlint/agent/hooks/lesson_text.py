"""The words in which an action's notes are put to the agent."""

from memlint.agent.hooks.context import DATED, ROOM, defused, fit_notes, listing, note_heading, paragraphs, utf16_length
from memlint.agent.hooks.event import Event
from memlint.recall.moments.action import Action
from memlint.recall.moments.declared import Force
from memlint.recall.moments.excerpts import best_passage, whole_text
from memlint.recall.moments.lessons import Lesson

_MOST_IN_FULL = 12
_MOST_NAMED = 15
_OPENINGS = {
    Force.REFUSES: "This {what} is refused, and will be every time, since a note enforces that. Do as the note says. "
    "If it is wrong, tell the user, and don't work around it.",
    Force.TURNS_BACK: "This {what} was not made yet, so that you see first what memory says about it. "
    f"Make it again, changed if need be: it will not be stopped twice. {DATED}",
    Force.NONE: DATED,
}


def lessons_text(event: Event, action: Action, lessons: list[Lesson], force: Force) -> str:
    """Return each note that declares the action in full, and of any other the passage that applies."""
    opening = _OPENINGS[force].format(what="call" if action.commands else "edit")
    passages = paragraphs(*(_passage(event, lesson) for lesson in lessons if not lesson.trigger))
    declared = [lesson for lesson in lessons if lesson.trigger]
    whole = _in_full(event, declared, ROOM - utf16_length(opening + passages) - 4) if declared else ""
    return paragraphs(opening, whole, passages)


def _in_full(event: Event, lessons: list[Lesson], room: int) -> str:
    shown, named, wrong = lessons[:_MOST_IN_FULL], lessons[_MOST_IN_FULL:], ""
    if claiming := [lesson.file for lesson in shown if lesson.source.makes_claims(lesson.path)]:
        with event.optional():
            from memlint.agent.hooks.corrections import notes_among, of_notes  # these read the memory

            wrong = of_notes(event, "The code contradicts these lines of them:", notes_among(event, claiming))
    others = paragraphs(wrong, listing("Also:", (_location(event, lesson) for lesson in named), _MOST_NAMED, 200))
    texts = [(_heading(event, lesson), whole_text(lesson)) for lesson in shown]
    return paragraphs(fit_notes(texts, room - utf16_length(others) - 2), others)


def _passage(event: Event, lesson: Lesson) -> str:
    # The agent gets this with the tool's result, so the tool needn't wait while the note is held against the code.
    event.session.defer_check(lesson.file)
    heading, passage = _heading(event, lesson), best_passage(lesson)
    if passage is None or passage.text.rstrip(".") in heading:
        return f"## {heading}"
    return defused(f"## {heading}\nLine {passage.line}: {passage.text}")


def _heading(event: Event, lesson: Lesson) -> str:
    return note_heading(_location(event, lesson), *lesson.source.summary(lesson.path), lesson.source.layer.shared_as)


def _location(event: Event, lesson: Lesson) -> str:
    return event.location(lesson.source.layer.root, lesson.path)
