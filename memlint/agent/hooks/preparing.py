"""Work that is done once at the start, so that no prompt or tool has to wait for it."""

from __future__ import annotations

import time

from memlint.agent.hooks.event import Event
from memlint.agent.hooks.quoting import bodies
from memlint.memory.memory import Memory
from memlint.recall.archive.intake import import_transcripts, project_files, register
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.routing.candidates import with_personal
from memlint.recall.routing.declared import first_match

_SECONDS = 0.3


def prepare(event: Event) -> None:
    for memory in with_personal(event.memory):
        _fill_caches(memory)
    # A session that was killed never reached its end, and the host deletes old transcripts.
    with open_archive(make_archive_folder(event.workspace), wait=5) as archive:
        register(archive, event.workspace)
        import_transcripts(archive, project_files(archive, event.workspace), deadline=time.monotonic() + _SECONDS)


def _fill_caches(memory: Memory) -> None:
    memory.references, memory.past.last_edits  # noqa: B018 - recalled notes are dated with these
    declared = {path: note.listed("paths") for path, note in memory.notes.items() if "paths" in note.fields}
    bodies(memory, (path for path in declared if memory.notes[path].type == "decision"))
    for globs in declared.values():
        first_match(memory.workspace.cache, globs, files=globs)  # compiles them
