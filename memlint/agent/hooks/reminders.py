"""Reminding the agent of the notes that apply to what a tool does. Usually there are none.

Context arrives only with a tool's result. That is in time after a read or a failure. So a command or an edit that a
note declares is turned back once, with the note as the reason, and passes when it is made again.
"""

from pathlib import Path

from memlint.agent.hooks.event import Event
from memlint.hosts.events import Reply
from memlint.recall.journal import AFTER_FAILURE, BEFORE, OPENED, REMINDED, mark
from memlint.recall.moments.action import Action, effective_commands, shell_action
from memlint.recall.moments.circumstances import is_a_check
from memlint.recall.moments.declared import Force, matching_command
from memlint.recall.moments.index import LessonIndex
from memlint.recall.moments.lessons import Lesson, Lessons
from memlint.storage.usage import Use

_COMMAND_LENGTH = 60


def action_of(event: Event) -> Action:
    tool = event.sent.tool
    if tool.is_shell:
        return shell_action(tool.subject, tool.folder, tool.error)
    return Action(changed=tool.files, new_text=tool.new_text) if tool.is_edit else Action(read=tool.files)


def remind(event: Event, action: Action) -> Reply:
    """Return the notes that refuse an action, or else those that the session has not been shown."""
    known, session = Lessons(event.view, event.host), event.session
    lessons, occasion = known.at(action), BEFORE if action.failure is None else AFTER_FAILURE
    if action.failure is not None:
        _record_recurrences(event, known.indexes, action, lessons)
    due = [lesson for lesson in lessons if lesson.force == Force.REFUSES]
    due = due or [lesson for lesson in lessons if lesson.trigger and session.claim(mark(occasion, lesson.file))]
    force = max((lesson.force for lesson in due), default=Force.NONE)
    # A match by text can wait until the action is made again.
    due += [lesson for lesson in lessons if not (force or lesson.trigger) and _is_news(event, lesson)]
    if not due:
        return Reply()
    from memlint.agent.hooks.lesson_text import lessons_text

    for lesson in due:
        session.claim(mark(REMINDED, lesson.file))
        if not force:
            session.claim(_came_with(event, lesson.file))
        event.record_use(lesson.source.layer, Use.ENFORCED if force == Force.REFUSES else Use.SHOWN, lesson.path)
    text = lessons_text(event, action, due, force)
    return Reply(refusal=text) if force else Reply(context=text)


def _came_with(event: Event, file: Path) -> str:
    """Return the mark of a note that reaches the agent only with this call's result."""
    return mark(f"with {event.sent.tool.id}", file)


def _is_news(event: Event, lesson: Lesson) -> bool:
    return not event.session.has_seen(mark(OPENED, lesson.file)) and event.session.claim(mark(REMINDED, lesson.file))


def _record_recurrences(event: Event, indexes: list[LessonIndex], action: Action, lessons: list[Lesson]) -> None:
    """Record the notes that warned of this failure, and that the agent had seen before it ran the command."""
    from memlint.hosts.turns import redacted

    warned = [(lesson.source.layer, lesson.path) for lesson in lessons]
    commands = effective_commands(action)
    # A test or a build fails for many reasons, and in a list any command may be the one that failed.
    for index in indexes if len(commands) == 1 and not is_a_check(commands[0]) else ():
        declared = (own for own in index.declarations if not own.triggers.errors)
        warned += [(index.layer, own.path) for own in declared if matching_command(own.triggers, action)]
    has_seen = event.session.has_seen
    command = next((redacted(command.head, _COMMAND_LENGTH) for command in commands[::-1]), "")
    for layer, path in dict.fromkeys(warned):
        file = layer.root / path
        came_with_this_result = event.sent.tool.id and has_seen(_came_with(event, file))
        if (has_seen(mark(REMINDED, file)) or has_seen(mark(OPENED, file))) and not came_with_this_result:
            event.record_use(layer, Use.RECURRED, path, command)
