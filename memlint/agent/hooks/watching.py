"""Keeping every state of memory in local history, and saying at once when much of it is lost."""

import time

from memlint.agent.hooks.event import Event
from memlint.hosts.events import Moment
from memlint.storage.layout import is_markdown

_SLACK_SECONDS = 10  # between the end of a tool and this hook
_ADVICE = "If that wasn't meant, `memlint undo` takes it back, and `memlint restore NOTE` brings back one note."


def watch(event: Event) -> str:
    """Record what has changed since the last look. Return what the agent's last step lost, which is usually nothing."""
    sent, tool = event.sent, event.sent.tool
    edits_markdown = tool.is_edit and any(is_markdown(file.name) for file in tool.files)
    is_needed = {
        Moment.SESSION_START: event.page == 1,
        Moment.PROMPT: True,
        Moment.BEFORE_TOOL: edits_markdown,
        Moment.AFTER_TOOL: edits_markdown or tool.is_command,
        Moment.STOP: True,
        Moment.SESSION_END: True,
    }
    if not is_needed.get(sent.moment):
        return ""
    # An edit may make memory in a new place, and so may anything that happened between two sessions.
    is_new_place = sent.moment == Moment.SESSION_START or (edits_markdown and sent.moment == Moment.AFTER_TOOL)
    return _look(event) if event.watched.has_changed or is_new_place else ""


def _look(event: Event) -> str:
    from memlint.memory.losses import describe_losses, find_losses
    from memlint.memory.recording import record_state, watched_places
    from memlint.storage.local_history import Author

    sent, author, losses = event.sent, Author(), list[str]()
    if sent.moment in (Moment.AFTER_TOOL, Moment.STOP, Moment.SESSION_END):  # before those, it was the user's turn
        author = Author(event.host.name, sent.session, sent.tool.name, can_undo=bool(sent.tool.name))
    started = 0 if sent.tool.seconds is None else time.time() - sent.tool.seconds - _SLACK_SECONDS
    for memory in event.view.writable:
        with memory.layer.local_history.locked():
            changes = record_state(memory, author, started, event.view.stamps)
        if author.agent:
            event.written += [memory.layer.root / change.path for change in changes if change.new]
            losses += describe_losses(find_losses(memory, memory.with_renames(changes))).values()
    places = [str(memory.layer.root / place) for memory in event.view.writable for place in watched_places(memory)]
    personal = event.project.personal_root
    read_at = min(memory.snapshot.taken_at for memory in event.view.writable)
    event.watched.save(places if personal.is_dir() else [*places, str(personal)], read_at)
    if sent.moment in (Moment.PROMPT, Moment.AFTER_TOOL):
        _refresh_lessons(event)
    return " ".join([*losses[:3], _ADVICE]) if losses else ""


def _refresh_lessons(event: Event) -> None:
    """Spare the next tool's hook from reading the memory again."""
    from memlint.recall.moments.index import LessonIndex

    with event.optional():
        for layer in event.view.note_layers:
            LessonIndex(event.view, layer).refresh()
