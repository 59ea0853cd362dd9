"""Work that is done once at the start, so that no prompt or tool has to wait for it."""

import time

from memlint.agent.hooks.event import Event
from memlint.agent.hooks.quoting import bodies
from memlint.memory.memory import Memory
from memlint.recall.archive.intake import import_transcripts, project_files, register
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.moments.index import LessonIndex
from memlint.recall.moments.lessons import lesson_indexes
from memlint.storage.matching import matching
from memlint.storage.usage import Use

_SECONDS = 0.3


def prepare(event: Event) -> None:
    for index in lesson_indexes(event.view):
        event.record_use(index.layer, Use.SESSION)
        _fill_caches(event.view.memory_of(index.layer), index)
    # A session that was killed never reached its end, and the host deletes old transcripts.
    with open_archive(make_archive_folder(event.project), wait=5) as archive:
        register(archive, event.project)
        import_transcripts(archive, project_files(archive, event.project), deadline=time.monotonic() + _SECONDS)


def _fill_caches(memory: Memory, index: LessonIndex) -> None:
    memory.references, memory.claims, memory.past.last_edits  # noqa: B018 - recalled notes are judged by these
    bodies(memory, (declared.path for declared in index.declarations))
    for _, triggers, *_ in index.declarations:
        matching(memory.layer.cache, triggers.paths, files=triggers.paths)  # compiles them
