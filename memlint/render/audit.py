"""What `log`, `blame` and `show` print."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from click import style

from memlint.audit.actions import ADDED, ARCHIVED, DELETED, MERGED, RENAMED, RESTORED, VERIFIED
from memlint.audit.blame import COMMITTED, UNCOMMITTED, UNKNOWN, Blamed, Origin
from memlint.audit.events import Event
from memlint.audit.log import Log
from memlint.audit.show import Shown
from memlint.render.terminal import bold, dim, safe
from memlint.rules.base import some

SHORT_ID = 8
_COLOURS = {
    **dict.fromkeys((ADDED, RESTORED, VERIFIED), "green"),
    **dict.fromkeys((RENAMED, MERGED, ARCHIVED), "cyan"),
    DELETED: "red",
}
_UNATTRIBUTED = {UNCOMMITTED: "not committed yet", UNKNOWN: "author unknown"}


def log_text(log: Log) -> str:
    lines = []
    for _, group in groupby(log.events, key=lambda event: event.commit):
        events = list(group)
        sessions = {event.session for event in events}
        shared = sessions.pop() if len(sessions) == 1 else None
        first = events[0]
        lines.append(f"{_byline(first, shared)}  {safe(first.subject)}".rstrip())
        lines += [_event_line(event, with_session=shared is None) for event in events]
    more = ["There are older events: `--limit 0` lists all."] if log.more else []
    footer = [*more, *map(safe, log.notices)]
    return "\n".join([*(lines or ["No events."]), *([""] if footer else []), *footer])


def blame_text(blamed: list[Blamed], gap: str | None) -> str:
    return "\n".join(_blame_lines(blamed, gap)) or "The note is empty."


def blame_data(path: str, blamed: list[Blamed]) -> dict[str, Any]:
    return {"path": path, "statements": [{"line": b.line, "text": b.text, **b.origin._asdict()} for b in blamed]}


def shown_heading(shown: Shown) -> str:
    last = shown.last_change
    change = f", as {last.action} by {last.author} on {last.date}" if last else ""
    return dim(safe(f"{shown.path} at {shown.commit[:SHORT_ID]}{change}"))


def _blame_lines(blamed: list[Blamed], gap: str | None) -> Iterator[str]:
    for origin, group in groupby(blamed, key=lambda statement: statement.origin):
        if origin.state == COMMITTED:
            yield f"{_byline(origin, origin.session)}  {dim(safe(origin.path or ''))}"
        else:
            yield bold(_UNATTRIBUTED[origin.state])
        yield from (f"{dim(f'{statement.line:>5} |')} {safe(statement.text)}" for statement in group)
    if gap and any(statement.origin.state == UNKNOWN for statement in blamed):
        yield f"\nEarlier history is unknown: {gap}."


def _byline(source: Event | Origin, session: str | None) -> str:
    commit = style((source.commit or "")[:SHORT_ID], fg="yellow")
    return f"{bold(str(source.date))} {commit} {safe(source.author or '')}{_session(session)}"


def _event_line(event: Event, with_session: bool) -> str:
    if event.merged_into:
        what = f"{event.old_path} into {event.merged_into}"
    elif event.old_path:
        what = f"{event.old_path} -> {event.path}"
    else:
        what = event.path + (f" took in {some(list(event.merged_from))}" if event.merged_from else "")
    fields = dim(f"  ({safe(some(list(event.fields), 6))})") if event.fields and event.action != VERIFIED else ""
    action = style(f"{event.action:<8}", fg=_COLOURS.get(event.action))
    return f"  {action} {safe(what)}{fields}{_session(event.session if with_session else None)}"


def _session(session: str | None) -> str:
    return dim(f" [session {safe(session)}]") if session else ""
