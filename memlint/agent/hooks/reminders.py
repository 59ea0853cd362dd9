"""Reminding the agent of the notes that apply to what a tool does. Usually there are none."""

from pathlib import Path

from memlint.agent.hooks.event import Event
from memlint.hosts.events import Reply
from memlint.hosts.turns import redacted
from memlint.recall.moments.action import Action, shell_action
from memlint.recall.moments.clues import doing
from memlint.recall.moments.declared import Force, matching_command
from memlint.recall.moments.lessons import MOST_BY_TEXT, Lesson, possible_lessons, text_index
from memlint.storage.layout import Role
from memlint.storage.usage import Use

_COMMAND_LENGTH = 60


def action_of(event: Event) -> Action:
    tool = event.sent.tool
    if tool.is_shell:
        return shell_action(tool.subject, event.sent.folder, tool.error)
    files = [tool.file] if tool.file else []
    return Action(changed=files, new_text=tool.new_text) if tool.is_edit else Action(read=files)


def remind(event: Event, action: Action) -> Reply:
    possible = possible_lessons(event.view, action)
    if action.failure is not None:
        _record_recurrences(event, action, possible)
    # Telling which of them are in force takes long, and a conversation repeats its commands.
    weighed = f"weighed {' '.join(str(lesson.file) for lesson in possible)}"
    if not possible or (event.session.has_seen(weighed) and possible[0].force != Force.REFUSES):
        return Reply()
    from memlint.agent.hooks.lessons import show_lessons

    if not (reply := show_lessons(event, action, possible)).refusal:
        event.session.claim(weighed)
    return reply


def shown_mark(file: Path, call: str = "") -> str:
    """Return the mark of a note that was shown, whole or in part; with `call`, only with that tool call's result."""
    return f"lesson {call} {file}"


def opened_mark(file: Path) -> str:
    return f"opened {file}"


def _record_recurrences(event: Event, action: Action, possible: list[Lesson]) -> None:
    """Record the notes that warned of this failure, and that the agent had seen in time."""
    warned = [(each.layer, each.path) for rank, each in enumerate(possible) if each.trigger or rank < MOST_BY_TEXT]
    for layer in event.view.note_layers:
        declared = text_index(event.view, layer).triggers(Role.NOTE).items()
        warned += [(layer, path) for path, own in declared if not own.errors and matching_command(own, action)]
    session, call = event.session, event.sent.tool.id
    command = next((command.head for command in doing(action)[::-1]), "")
    for layer, path in dict.fromkeys(warned):
        file = layer.root / path
        came_too_late = call and session.has_seen(shown_mark(file, call))
        if (session.has_seen(shown_mark(file)) or session.has_seen(opened_mark(file))) and not came_too_late:
            event.record_use(layer, Use.RECURRED, path, redacted(command, _COMMAND_LENGTH))
