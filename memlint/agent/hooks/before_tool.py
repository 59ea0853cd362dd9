"""Before a command, an edit or a read: the notes that apply to it and, if it reads a note, what is false in that."""

from pathlib import Path

from memlint.agent.hooks.event import Event
from memlint.agent.hooks.reminders import action_of, remind
from memlint.hosts.events import Reply
from memlint.recall.journal import OPENED, mark
from memlint.storage.layout import is_markdown
from memlint.storage.usage import Use

_MOST_OPENED = 10  # a command that reads more files is a search


def prepare_for_tool(event: Event) -> Reply | None:
    action = action_of(event)
    reply = remind(event, action)
    pages = [file for file in action.read if is_markdown(file.name)]
    if reply.refusal or not 0 < len(pages) <= _MOST_OPENED:
        return reply
    from memlint.agent.hooks.context import paragraphs

    return Reply(context=paragraphs(_open(event, pages), reply.context))


def _open(event: Event, files: list[Path]) -> str:
    """Record which of the files are memory, and return the corrections to them."""
    from memlint.agent.hooks.corrections import notes_among, of_notes

    notes = notes_among(event, files)
    for memory, paths in notes:
        for path in paths:
            event.session.claim(mark(OPENED, memory.layer.root / path))
            event.record_use(memory.layer, Use.OPENED, path)
    return of_notes(event, "The code contradicts these lines of that note. Go by the code, and correct them:", notes)
