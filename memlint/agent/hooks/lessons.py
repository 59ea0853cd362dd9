"""Putting an action's notes to the agent.

Context arrives only with a tool's result. That is in time after a read or a failure. So a command or an edit that a
note declares is turned back once, with the note as the reason, and passes when it is made again.
"""

from memlint.agent.hooks.context import DATED, ROOM, defused, listing, paragraphs, units
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.quoting import Quote, corrections_to, in_full
from memlint.agent.hooks.reminders import opened_mark, shown_mark
from memlint.hosts.events import Reply
from memlint.recall.moments.action import Action
from memlint.recall.moments.choosing import best_passage, chosen_lessons
from memlint.recall.moments.declared import Force
from memlint.recall.moments.lessons import Lesson
from memlint.storage.usage import Use

_MOST_IN_FULL = 12
_MOST_NAMED = 15
_OPENINGS = {
    Force.REFUSES: "This {what} is refused, and will be every time, since a note enforces that. Do as the note says. "
    "If it is wrong, tell the user, and don't work around it.",
    Force.TURNS_BACK: "This {what} was not made yet, so that you see first what memory says about it. "
    f"Make it again, changed if need be: it will not be stopped twice. {DATED}",
    Force.NONE: f"Memory on this {{what}}. {DATED}",
}


def show_lessons(event: Event, action: Action, possible: list[Lesson]) -> Reply:
    """Return the notes that refuse an action, or else those that the session has not been shown."""
    chosen = chosen_lessons(event.view, action, possible)
    due = [lesson for lesson in chosen if lesson.force == Force.REFUSES]
    due = due or [lesson for lesson in chosen if lesson.trigger and event.session.claim(_quote(event, lesson).key)]
    force = max((lesson.force for lesson in due), default=Force.NONE)
    # A match by text can wait until the action is made again.
    by_text = [lesson for lesson in chosen if not (force or lesson.trigger) and _is_news(event, lesson)]
    if not (due or by_text):
        return Reply()
    for lesson in (*due, *by_text):
        _record(event, lesson, force)
    what = "failure" if action.failure is not None else "call" if action.commands else "edit" if force else "file"
    opening = _OPENINGS[force].format(what=what)
    whole, named = ([_quote(event, lesson) for lesson in part] for part in (due[:_MOST_IN_FULL], due[_MOST_IN_FULL:]))
    rest = paragraphs(
        *(_passage(event, lesson) for lesson in by_text),
        corrections_to(event, [*whole, *(_quote(event, lesson) for lesson in by_text)]),
        listing("Also:", (quote.location(event) for quote in named), _MOST_NAMED, 200),
    )
    text = paragraphs(opening, in_full(event, whole, ROOM - units(opening + rest) - 4), rest)
    return Reply(refusal=text) if force else Reply(context=text)


def _quote(event: Event, lesson: Lesson) -> Quote:
    return Quote(event.view.memory_of(lesson.layer), lesson.path)


def _is_news(event: Event, lesson: Lesson) -> bool:
    return not event.session.has_seen(opened_mark(lesson.file)) and event.session.claim(shown_mark(lesson.file))


def _record(event: Event, lesson: Lesson, force: Force) -> None:
    for mark in (
        str(lesson.file),
        shown_mark(lesson.file),
        shown_mark(lesson.file, "" if force else event.sent.tool.id),
    ):
        event.session.claim(mark)
    event.record_use(lesson.layer, Use.ENFORCED if force == Force.REFUSES else Use.SHOWN, lesson.path)


def _passage(event: Event, lesson: Lesson) -> str:
    quote = _quote(event, lesson)
    passage = best_passage(quote.memory, lesson.path, lesson.shared)
    return defused(f"## {quote.short_heading(event)}" + (f"\nLine {passage.line}: {passage.text}" if passage else ""))
