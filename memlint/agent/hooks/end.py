"""The end of a session: keep its transcript, which the host will delete."""

from memlint.agent.hooks.event import Event
from memlint.recall.searching.indexing import index_session
from memlint.storage.usage import KEPT_DAYS, discard_usage

_SECONDS = 0.7  # of the 1.5 that the host gives a plugin


def end_session(event: Event) -> None:
    with event.optional():
        index_session(event.project, event.sent.transcript, _SECONDS)
    event.session.close()
    for layer in event.view.note_layers:
        discard_usage(layer, KEPT_DAYS)
    if event.project.settings.sync and event.sent.cause != "clear":
        from memlint.agent.hooks.syncing import sync_memory

        sync_memory(event)
