"""One note's life, through its renames."""

from collections.abc import Iterator
from contextlib import suppress

from memlint.audit.actions import Action
from memlint.audit.events import Event, EventReader
from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.notes.words import fold
from memlint.storage.layout import EVERY_ROLE, LIVE, is_markdown, stem_of


def find_any(memory: Memory, wanted: str) -> str:
    """Return the path of a note that exists, was renamed or was deleted."""
    with suppress(MemlintError):
        return memory.find_note(wanted, LIVE)
    try:
        return memory.find_note(wanted, EVERY_ROLE)
    except MemlintError:
        if not (gone := _gone_called(memory, wanted) or _never_committed(memory, wanted)):
            raise
    paths = sorted({_last_path(memory, path) for path in gone})
    if len(paths) > 1:
        raise MemlintError(f"{wanted!r} could be any of {', '.join(paths[:5])}. Give its path.")
    return paths[0]


def lineage(memory: Memory, path: str) -> list[Event]:
    """Return a note's events, newest first, back to when it was written."""
    uncommitted = {change.path: change.old_path for change in memory.pending}
    return list(_trace(EventReader(memory), uncommitted.get(path, path), None))


def _trace(reader: EventReader, path: str, departure: Event | None) -> Iterator[Event]:
    """Yield the events at one path up to the note's `departure` from it, and then those at its earlier path."""
    events = reader.touching(path)
    if departure:
        start = events.index(departure)
        # Another clone may have edited it under its old name, not knowing of the move.
        while start and _is_edit(events[start - 1]):
            start -= 1
        events = [event for event in events[start:] if event != departure]
    for event in events:
        if event.path != path:  # an earlier holder of the name moved away
            return
        yield event
        if event.old_path:
            yield from _trace(reader, event.old_path, event)
            return


def _is_edit(event: Event) -> bool:
    return event.old_path is None and event.action not in (Action.ADDED, Action.RESTORED, Action.DELETED)


def _gone_called(memory: Memory, wanted: str) -> list[str]:
    gone = set(filter(is_markdown, memory.past.gone))
    if exact := [path for path in memory.layer.spellings(wanted) if path in gone]:
        return exact[:1]
    name = fold(wanted.removesuffix(".md"))
    if _is_in_use(memory, name):
        return []
    if by_file := [path for path in gone if fold(stem_of(path)) == name]:
        return by_file
    return [path for former, path in memory.past.former_names.items() if fold(former) == name and path in gone]


def _never_committed(memory: Memory, wanted: str) -> list[str]:
    """Return the notes of this name that only local history knows: deleted, ignored, or in another worktree."""
    paths = [path for path in memory.layer.local_history.paths() if is_markdown(path) and path not in memory.places]
    exact = [path for path in memory.layer.spellings(wanted) if path in paths]
    name = fold(wanted.removesuffix(".md"))
    return exact[:1] or [path for path in paths if fold(stem_of(path)) == name and not _is_in_use(memory, name)]


def _is_in_use(memory: Memory, name: str) -> bool:
    """Return whether notes that exist bear a name. Then it is ambiguous, and means none that is gone."""
    return any(name in (fold(stem_of(path)), fold(note.name)) for path, note in memory.notes.items())


def _last_path(memory: Memory, path: str) -> str:
    """Return where the note that last had this path is now, or was when it was deleted."""
    reader = EventReader(memory)
    seen = set()
    while path not in memory.snapshot.files and path not in seen:
        seen.add(path)
        path = next((event.path for event in reader.touching(path) if not _is_edit(event)), path)
    return next((change.path for change in memory.pending if change.source == path), path)
