"""What `log`, `blame` and `show` print."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from click import style, unstyle

from memlint.audit.actions import Action
from memlint.audit.blame import UNCOMMITTED, UNKNOWN, Blame, Blamed, Origin
from memlint.audit.events import Event
from memlint.audit.log import Log
from memlint.audit.show import Shown
from memlint.notes.text import join_first, short_id
from memlint.render.terminal import bold, dim, width
from memlint.storage.local_history import PREFIX

_COLOURS = {
    **dict.fromkeys((Action.ADDED, Action.RESTORED, Action.VERIFIED), "green"),
    **dict.fromkeys((Action.RENAMED, Action.MERGED, Action.ARCHIVED), "cyan"),
    Action.DELETED: "red",
}
_UNATTRIBUTED = {UNCOMMITTED: "not committed yet", UNKNOWN: "author unknown"}


def log_text(log: Log) -> str:
    lines = []
    for _, group in groupby(log.events, key=lambda event: event.commit):
        events = list(group)
        sessions = {event.session for event in events}
        shared = sessions.pop() if len(sessions) == 1 else None
        first = events[0]
        lines.append(f"{_byline(first)}{_session(shared)}  {first.subject}".rstrip())
        lines += [_event_line(event, with_session=shared is None) for event in events]
    more = ["There are older events: `--limit 0` lists all."] if log.more else []
    footer = [*more, *log.notices]
    return "\n".join([*(lines or ["No events."]), *([""] if footer else []), *footer])


def blame_text(blame: Blame) -> str:
    return "\n".join(_blame_lines(*blame)) or "The note is empty."


def blame_data(blame: Blame) -> dict[str, Any]:
    statements = [{"line": said.line, "text": said.text, **said.origin._asdict()} for said in blame.statements]
    return {"path": blame.path, "statements": statements}


def shown_heading(shown: Shown) -> str:
    last = shown.last_change
    change = f", as {last.action} by {last.author} on {last.date}" if last else ""
    origin = f", shared by {shown.shared_by}," if shown.shared_by else ""
    return f"{shown.path}{origin} at {_short(shown.commit)}{change}"


def _blame_lines(path: str, blamed: list[Blamed], gap: str | None, shared_by: str | None) -> Iterator[str]:
    """Yield each run of statements with its origin in the margin, and then what would not fit there."""
    margins = {said.origin: _UNATTRIBUTED.get(said.origin.state) or _byline(said.origin) for said in blamed}
    widths = {origin: width(unstyle(margin)) for origin, margin in margins.items()}
    widest = max(widths.values(), default=0)
    for origin, run in groupby(blamed, key=lambda said: said.origin):
        margin = margins[origin] + " " * (widest - widths[origin])
        for said in run:
            yield f"{margin} {dim(f'{said.line:>4} |')} {said.text}"
            margin = " " * widest
    notes = [
        f"{short_id(origin.commit)}{_session(origin.session)}" + (f" wrote in {origin.path}" if moved else "")
        for origin in margins
        if origin.commit and origin.path and ((moved := origin.path != path) or origin.session)
    ]
    if gap and Origin(UNKNOWN) in margins:
        notes.append(f"Earlier history is unknown: {gap}.")
    if shared_by:
        notes.append(f"This is shared by {shared_by}.")
    yield from ["", *notes] if notes else ()


def _byline(source: Event | Origin) -> str:
    commit = style(_short(source.commit or ""), fg="yellow")
    return f"{bold(str(source.date))} {commit} {source.author or ''}"


def _event_line(event: Event, with_session: bool) -> str:
    if event.merged_into:
        what = f"{event.old_path} into {event.merged_into}"
    elif event.old_path:
        what = f"{event.old_path} -> {event.path}"
    else:
        what = event.path + (f" took in {join_first(list(event.merged_from))}" if event.merged_from else "")
    fields = dim(f"  ({join_first(list(event.fields), 6)})") if event.fields and event.action != Action.VERIFIED else ""
    action = style(f"{event.action:<8}", fg=_COLOURS.get(event.action))
    return f"  {action} {what}{fields}{_session(event.session if with_session else None)}"


def _session(session: str | None) -> str:
    return dim(f" [session {session}]") if session else ""


def _short(commit: str) -> str:
    return commit if commit.startswith(PREFIX) else short_id(commit)
