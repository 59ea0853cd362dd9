"""The tables that a query can read."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from memlint.audit.events import Event, events
from memlint.hosts import turns as roles
from memlint.memory.graph import ELSEWHERE
from memlint.memory.truth.listing import list_claims
from memlint.memory.use import usage_record
from memlint.memory.view import View
from memlint.notes.secrets import mask
from memlint.recall.archive.store import open_archive
from memlint.recall.searching.reach import archive_folders
from memlint.recall.sql.notes import NotesTable
from memlint.records import masked

Row = tuple[object, ...]

_LINKS = ("source", "target", "kind", "written", "broken")
_CLAIMS = ("path", "line", "kind", "text", "verdict", "evidence_path", "evidence_line", "broken_by", "now")
_SESSIONS = (
    "session",
    "started",
    "ended",
    "branch",
    "prompts",
    "tool_calls",
    "turns",
    "subagents",
    "first_prompt",
    "agent",
)
_USAGE = ("time", "session", "event", "path", "command")
_SESSION_QUERY = f"""
    select session, min(time), max(time),
        (select nullif(branch, '') from turns where session = own.session and agent = '' and branch != '' order by id),
        sum(role = '{roles.USER}' and agent = ''), sum(role = '{roles.CALL}'),
        count(*), count(distinct nullif(agent, '')),
        (select replace(substr(text, 1, 200), char(10), ' ') from turns
            where session = own.session and agent = '' and role = '{roles.USER}' order by id)
    from turns as own group by session order by 2
"""


class Table(NamedTuple):
    columns: tuple[str, ...]
    rows: Callable[[], Iterable[Row]]


def tables(view: View, query: str) -> dict[str, Table]:
    notes = NotesTable(view)
    return {
        "notes": Table(notes.columns, partial(notes.rows, query)),
        "links": Table(_LINKS, partial(_links, view)),
        "claims": Table(_CLAIMS, partial(_claims, view)),
        # `commit` is a keyword in SQL.
        "events": Table(("commit_id", *Event._fields[1:]), partial(_events, view)),
        "sessions": Table(_SESSIONS, partial(_sessions, view)),
        "usage": Table(_USAGE, partial(_usage, view)),
    }


def _links(view: View) -> Iterator[Row]:
    for memory in view.layers:
        shown = partial(view.label, memory)
        broken = set(memory.graph.unresolved())
        for source in sorted(memory.graph.targets):
            for edge in memory.graph.edges(source):
                target = shown(edge.target) if edge.target and edge.target != ELSEWHERE else None
                yield shown(source), target, edge.link.kind, mask(edge.link.written), edge in broken


def _claims(view: View) -> Iterator[Row]:
    for memory in view.layers:
        for *said, evidence, broken_by, now in map(masked, list_claims(view, memory, memory.places)):
            yield *said, *(evidence or (None, None)), broken_by, now


def _events(view: View) -> Iterator[Row]:
    for memory in (memory for memory in view.layers if memory.layer.repository):
        for event in events(memory):
            yield masked(event._replace(path=view.label(memory, event.path)))


def _sessions(view: View) -> Iterator[Row]:
    for folder in archive_folders(view):
        with open_archive(folder) as archive:
            rows = [(*row, archive.host_of(row[0])) for row in archive.database.execute(_SESSION_QUERY).fetchall()]
        for session, started, ended, *rest in rows:
            yield session, _local(started), _local(ended), *rest


def _usage(view: View) -> Iterator[Row]:
    for memory in [] if view.is_public else view.layers:
        for time, session, _, use, path, command in (usage for usage in usage_record(memory) if usage.path):
            when = f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M:%S}"
            yield when, session or None, use, mask(view.label(memory, path)), mask(command) or None


def _local(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M:%S}"
