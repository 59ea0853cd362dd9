"""The words in which an action's notes are put to the agent."""

from memlint.agent.hooks.context import DATED, ROOM, defused, listing, note_heading, paragraphs, units
from memlint.agent.hooks.event import Event
from memlint.recall.moments.action import Action
from memlint.recall.moments.declared import Force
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
    whole = _in_full(event, declared, ROOM - units(opening + passages) - 4) if declared else ""
    return paragraphs(opening, whole, passages)


def _in_full(event: Event, lessons: list[Lesson], room: int) -> str:
    from memlint.agent.hooks.quoting import Quote, corrections_to, in_full  # these read the memory

    quotes = [Quote(event.view.memory_of(lesson.source.layer), lesson.path) for lesson in lessons]
    others = listing("Also:", (quote.location(event) for quote in quotes[_MOST_IN_FULL:]), _MOST_NAMED, 200)
    others = paragraphs(corrections_to(event, quotes[:_MOST_IN_FULL]), others)
    return paragraphs(in_full(event, quotes[:_MOST_IN_FULL], room - units(others) - 2), others)


def _passage(event: Event, lesson: Lesson) -> str:
    from memlint.recall.moments.passage import best_passage

    # The agent gets this with the tool's result, so the tool needn't wait while the note is held against the code.
    event.session.put_off(lesson.file)
    heading = note_heading(event.location(lesson.source.layer.root, lesson.path), *lesson.source.summary(lesson.path))
    passage = best_passage(lesson)
    is_more = passage and passage.text.rstrip(".") not in heading
    return f"## {heading}" + (defused(f"\nLine {passage.line}: {passage.text}") if passage and is_more else "")
