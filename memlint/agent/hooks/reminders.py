"""Reminding the agent of the notes that apply to what a tool does. Usually there are none.

Context arrives only with a tool's result. That is in time after a read or a failure. So a command or an edit that a
note declares is turned back once, with the note as the reason, and passes when it is made again.
"""

from memlint.agent.hooks.event import Event
from memlint.hosts.events import Reply
from memlint.recall.journal import OPENED, REMINDED, WHOLE, mark
from memlint.recall.moments.action import Action, shell_action
from memlint.recall.moments.clues import doing
from memlint.recall.moments.declared import Force, matching_command
from memlint.recall.moments.index import LessonIndex
from memlint.recall.moments.lessons import Lesson, lesson_indexes, lessons_for
from memlint.storage.usage import Use

_COMMAND_LENGTH = 60


def action_of(event: Event) -> Action:
    tool = event.sent.tool
    if tool.is_shell:
        return shell_action(tool.subject, event.sent.folder, tool.error)
    files = [tool.file] if tool.file else []
    return Action(changed=files, new_text=tool.new_text) if tool.is_edit else Action(read=files)


def remind(event: Event, action: Action) -> Reply:
    """Return the notes that refuse an action, or else those that the session has not been shown."""
    indexes, session = lesson_indexes(event.view), event.session
    lessons = lessons_for(indexes, action)
    if action.failure is not None:
        _record_recurrences(event, indexes, action, lessons)
    due = [lesson for lesson in lessons if lesson.force == Force.REFUSES]
    due = due or [lesson for lesson in lessons if lesson.trigger and session.claim(mark(WHOLE, lesson.file))]
    force = max((lesson.force for lesson in due), default=Force.NONE)
    # A match by text can wait until the action is made again.
    due += [lesson for lesson in lessons if not (force or lesson.trigger) and _is_news(event, lesson)]
    if not due:
        return Reply()
    from memlint.agent.hooks.lessons import lessons_text

    for lesson in due:
        session.claim(mark(REMINDED, lesson.file))
        if not force:
            session.claim(mark(event.sent.tool.id, lesson.file))
        event.record_use(lesson.source.layer, Use.ENFORCED if force == Force.REFUSES else Use.SHOWN, lesson.path)
    text = lessons_text(event, action, due, force)
    return Reply(refusal=text) if force else Reply(context=text)


def _is_news(event: Event, lesson: Lesson) -> bool:
    return not event.session.has_seen(mark(OPENED, lesson.file)) and event.session.claim(mark(REMINDED, lesson.file))


def _record_recurrences(event: Event, indexes: list[LessonIndex], action: Action, lessons: list[Lesson]) -> None:
    """Record the notes that warned of this failure, and that the agent had seen before it ran the command."""
    from memlint.hosts.turns import redacted

    warned = [(lesson.source.layer, lesson.path) for lesson in lessons]
    for index in indexes:
        declared = (own for own in index.declarations if not own.triggers.errors)
        warned += [(index.layer, own.path) for own in declared if matching_command(own.triggers, action)]
    has_seen, call = event.session.has_seen, event.sent.tool.id
    command = next((redacted(command.head, _COMMAND_LENGTH) for command in doing(action)[::-1]), "")
    for layer, path in dict.fromkeys(warned):
        file = layer.root / path
        came_with_this_result = call and has_seen(mark(call, file))
        if (has_seen(mark(REMINDED, file)) or has_seen(mark(OPENED, file))) and not came_with_this_result:
            event.record_use(layer, Use.RECURRED, path, command)
