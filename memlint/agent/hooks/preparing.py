"""Work that is done once at the start, so that no prompt or tool has to wait for it."""

import time

from memlint.agent.hooks.event import Event
from memlint.recall.archive.intake import import_transcripts, project_files, register
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.moments.lessons import Lessons
from memlint.recall.routing.router import fill_tables
from memlint.storage.matching import matching
from memlint.storage.usage import Use

_SECONDS = 0.3


def prepare(event: Event) -> None:
    for memory in event.view.with_notes:
        fill_tables(memory)
    for index in Lessons(event.view).indexes:
        event.record_use(index.layer, Use.SESSION)
        for _, triggers, *_ in index.declarations:
            matching(index.layer.cache, triggers.paths, files=triggers.paths)  # compiles them
    # A session that was killed never reached its end, and the host deletes old transcripts.
    with open_archive(make_archive_folder(event.project), wait=5) as archive:
        register(archive, event.project)
        files = project_files(archive, event.project, [event.host])
        import_transcripts(archive, files, deadline=time.monotonic() + _SECONDS)
