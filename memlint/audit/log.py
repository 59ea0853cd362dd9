"""`log`: the events of all memory or of one note, and what they leave out."""

from heapq import merge
from itertools import islice
from typing import NamedTuple

from memlint.audit.events import Event, Filter, events
from memlint.audit.lineage import find_any, lineage
from memlint.audit.local_events import local_events
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.text import join_first
from memlint.storage.layout import is_markdown


class Log(NamedTuple):
    events: list[Event]
    more: bool  # than the limit
    notices: list[str]


def read_log(view: View, memory: Memory, note: str | None, wanted: Filter, limit: int | None = None) -> Log:
    memory.layer.require_git("log")
    path = None if note is None else find_any(memory, note)
    found = events(memory, wanted) if path is None else filter(wanted.passes, lineage(memory, path))
    # A version that a commit has overtaken is listed only for someone who asks about its note or its session.
    local = (
        []
        if view.is_public
        else [each for each in local_events(memory, path) if each.is_open or path or wanted.session]
    )
    opened, overtaken = (
        [each.event for each in local if each.is_open == is_open and wanted.passes(each.event)]
        for is_open in (True, False)
    )
    found = iter(merge(opened, found, overtaken, key=lambda event: event.date, reverse=True))
    listed = list(islice(found, limit))
    seen = {each.change.new or each.change.path for each in local}
    return Log(listed, next(found, None) is not None, _notices(memory, path, seen))


def _notices(memory: Memory, path: str | None, seen: set[str]) -> list[str]:
    notices = [f"This is shared by {memory.layer.shared_as}."] if memory.layer.shared_as else []
    if gap := memory.layer.history.gap:
        notices.append(f"Earlier history is unknown: {gap}.")
    stores = tuple(store.prefix for store in memory.stores)
    pending = sorted(
        change.path
        for change in memory.pending
        if path in (None, change.path)
        and (change.new or change.path) not in seen
        and (
            change.path in memory.places if change.new else is_markdown(change.path) and change.path.startswith(stores)
        )
    )
    if pending:
        notices.append(f"Changes to {join_first(pending)} are not committed yet, so they are not listed.")
    return notices
