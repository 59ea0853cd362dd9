"""What a session should know as it starts: open work, what others changed, and what waits."""

from datetime import date
from itertools import islice

from memlint.agent.hooks.context import fit_notes, listing
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.quoting import Quote, routed_notes
from memlint.audit.events import EventReader
from memlint.curation.due import days_overdue
from memlint.files import read_file, replace_file
from memlint.git.log import commits_between
from memlint.hosts.loading import loaded_text
from memlint.memory.freshness import is_expired
from memlint.memory.inbox import captures, inboxes
from memlint.recall.journal import NAMED, mark
from memlint.recall.routing.router import rank_notes
from memlint.recall.routing.work_context import read_context
from memlint.storage.layout import Role, paths_by_place

_MOST = 5
_MOST_COUNTED = 200
_CHECKPOINT_ROOM = 2_000


def routed(event: Event) -> str:
    """Return the notes for work that is under way. The trunk's last commits say nothing of what comes next."""
    return routed_notes(event, rank_notes(event.view, read_context(event.view, guesses=False)))


def handoffs(event: Event) -> str:
    found = _open_handoffs(event)
    for quote in found[:_MOST]:
        event.session.claim(mark(NAMED, quote.file))
    return listing("Open handoffs:", (quote.heading(event) for quote in found), _MOST)


def conflicts(event: Event) -> str:
    """Return the conflict copies, of which a sync at a session's end had nobody to tell."""
    copies = (
        Quote(memory, path).location(event)
        for memory in event.view.with_notes
        for place, paths in paths_by_place(memory.places).items()
        if place.role == Role.CONFLICT
        for path in paths
    )
    title = "Two versions of a note could not be merged, so either may be wrong. Offer to settle these copies:"
    return listing(title, copies, 3)


def overruled(event: Event) -> str:
    """Return what the shared layers say that this project's own memory contradicts."""
    if not event.view.shared:
        return ""
    from memlint.memory.conflicts import overruled_in

    lines = (
        f"{Quote(memory, path).location(event)}:{line}, by {Quote(nearer, by).location(event)}: {said}"
        for memory in event.view.shared
        for path, line, nearer, by, said in overruled_in(event.view, memory)
    )
    return listing("These lines of shared memory are overruled in this project:", lines, _MOST, 400)


def checkpoint(event: Event) -> str:
    """Return the newest handoff, in full."""
    newest = [(own.heading(event), loaded_text(own.memory.document(own.path))) for own in _open_handoffs(event)[:1]]
    return f"The latest checkpoint:\n{fit_notes(newest, _CHECKPOINT_ROOM)}" if newest else ""


def news(event: Event) -> str:
    """Return what was committed to memory since a session last started here."""
    repository, memory = event.project.main.repository, event.view.main
    if repository is None or repository.head is None:
        return ""
    mark = event.project.checkout.worktree_folder / "last-seen"
    seen = repository.commit_id((read_file(mark) or b"HEAD").decode())
    replace_file(mark, repository.head.encode())
    if seen is None or seen == repository.head:
        return ""
    recent = EventReader(memory).of(memory.layer.history.commits(commits_between(repository, [seen], repository.head)))
    others = (e for e in recent if e.role != Role.INDEX and e.session != event.session.id)
    lines = (f"{e.date} {e.author} {e.action} {e.path}" for e in islice(others, _MOST_COUNTED))
    return listing("Committed to memory since the last session here (`memlint log` has more):", lines, _MOST, 160)


def inbox(event: Event) -> str:
    memory = event.view.main
    waiting = (f"{capture.text} ({path})" for path in inboxes(memory) for capture in captures(memory, path))
    return listing("Waiting in the inbox:", waiting, 3, 200)


def curation(event: Event) -> str:
    days = days_overdue(event.project.main)
    return f"Memory was last curated {days} days ago. At a pause, offer to run `memlint curate`." if days else ""


def _open_handoffs(event: Event) -> list[Quote]:
    """Return the open handoffs, newest first. Within a day, one that is not yet committed is the newer."""
    found = [
        Quote(memory, path)
        for memory in event.view.with_own_notes
        for path, note in memory.with_field("status").items()
        if memory.places[path].role in (Role.NOTE, Role.LOG)
        if note.status == "open" and "handoff" in map(str.lower, note.listed("tags")) and not is_expired(memory, path)
    ]

    def newness(quote: Quote) -> tuple[date, bool]:
        is_pending = any(change.path == quote.path for change in quote.memory.pending)
        return quote.day or date.min, is_pending

    return sorted(found, key=newness, reverse=True)
