"""`log`: the events of all memory or of one note, and what they leave out."""

from itertools import islice
from typing import NamedTuple

from memlint.audit.events import Event, Filter, events
from memlint.audit.lineage import find_any, lineage
from memlint.memory.memory import Memory
from memlint.notes.text import join_first
from memlint.storage.layout import is_markdown


class Log(NamedTuple):
    events: list[Event]
    more: bool  # than the limit
    notices: list[str]


def read_log(memory: Memory, note: str | None, wanted: Filter, limit: int | None = None) -> Log:
    memory.layer.require_git("log")
    path = None if note is None else find_any(memory, note)
    found = events(memory, wanted) if path is None else filter(wanted.passes, lineage(memory, path))
    listed = list(islice(found, limit))
    return Log(listed, next(found, None) is not None, _notices(memory, path))


def _notices(memory: Memory, path: str | None) -> list[str]:
    notices = []
    if gap := memory.layer.history.gap:
        notices.append(f"Earlier history is unknown: {gap}.")
    stores = tuple(store.prefix for store in memory.stores)
    pending = sorted(
        change.path
        for change in memory.pending
        if path in (None, change.path)
        and (
            change.path in memory.places if change.new else is_markdown(change.path) and change.path.startswith(stores)
        )
    )
    if pending:
        notices.append(f"Changes to {join_first(pending)} are not committed yet, so they are not listed.")
    return notices
