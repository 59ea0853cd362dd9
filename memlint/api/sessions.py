"""The archive of past sessions, which stays on this machine."""

from datetime import date

from memlint.api.calls import AnyProject, disclose, opened
from memlint.recall.archive.period import period_of
from memlint.recall.archive.reading import Excerpt, read_excerpt
from memlint.recall.searching.forgetting import Forgotten, erase
from memlint.recall.searching.indexing import Indexed, index_project
from memlint.recall.searching.reach import archive_folders


def index(*, semantic: bool = False, project: AnyProject = None) -> Indexed:
    """Archive the project's new sessions, and index them and its notes. `semantic` embeds them too."""
    with opened(project) as view:
        return disclose(view, index_project(view, semantic))


def transcript(
    id: str, *, context: int = 3, tools: bool = False, everywhere: bool = False, project: AnyProject = None
) -> Excerpt:
    """Return the turns around one turn, or a whole session. `id` is that of either, or its start."""
    with opened(project) as view:
        return disclose(view, read_excerpt(archive_folders(view, everywhere), id, context, tools))


def forget(
    session: str | None = None,
    *,
    since: date | None = None,
    until: date | None = None,
    note: str | None = None,
    preview: bool = False,
    project: AnyProject = None,
) -> Forgotten:
    """Erase a session or a period from the archive, the usage record and local history; or a `note` from the last."""
    with opened(project) as view:
        return disclose(view, erase(view, session, period_of(since, until), note, preview))
