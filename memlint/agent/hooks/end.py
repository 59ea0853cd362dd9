"""The end of a session: keep its transcript, which the host will delete."""

import time

from memlint.agent.hooks.event import Event
from memlint.agent.hooks.upkeep import take_in_own_memory
from memlint.recall.archive.intake import Transcript
from memlint.recall.searching.indexing import index_session
from memlint.storage.usage import KEPT_DAYS, discard_usage

_SECONDS = 0.7  # of the 1.5 that the host gives a plugin


def end_session(event: Event) -> None:
    deadline = time.monotonic() + _SECONDS
    while not event.host.hooks.has_caught_up(event.sent.transcript) and time.monotonic() < deadline:
        time.sleep(0.02)
    _archive(event)
    event.session.close()
    for layer in event.view.note_layers:
        discard_usage(layer, KEPT_DAYS)
    take_in_own_memory(event)
    if event.synced and event.sent.cause != "clear" and event.host.waits_at_end:
        from memlint.agent.hooks.syncing import sync_memory

        sync_memory(event)


def end_turn(event: Event) -> str:
    """Archive and sync after a turn, for a host that leaves no time at the end. Return what the user should know."""
    _archive(event)
    if not any(memory.only_memory(memory.pending) for memory in map(event.view.read, event.synced)):
        return ""
    from memlint.agent.hooks.syncing import sync_memory

    return sync_memory(event)


def _archive(event: Event) -> None:
    with event.optional():
        index_session(event.project, Transcript(event.host, event.sent.transcript), _SECONDS)
