"""Each prompt: the notes that match it and have not been shown. Usually there are none."""

from pathlib import Path

import memlint
from memlint.agent.hooks.context import DATED, clipped, defused, listing
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.quoting import Quote
from memlint.hosts.events import Reply
from memlint.recall.routing.router import Route

_MOST = 6
_HEADING = 350
_WIDTH = 500


def recall(event: Event) -> Reply | None:
    if not event.sent.prompt.strip():
        return None
    notes = routed_notes(event, memlint.route(query=event.sent.prompt, infer=False, project=event.view))
    return Reply(context=notes and f"{DATED}\n{notes}")


def routed_notes(event: Event, routes: list[Route]) -> str:
    """Return a line for each of the notes that the session has not been shown."""
    lines = []
    for found in routes:
        memory = event.view.with_notes[-1 if Path(found.path).is_absolute() else 0]
        quote = Quote(memory, found.file.relative_to(memory.layer.root).as_posix())
        if not event.session.has_seen(quote.key) and event.session.claim(str(found.file)):
            lines.append(f"{clipped(defused(quote.heading(event)), _HEADING)} [{'; '.join(found.reasons)}]")
    return listing("Notes that bear on this work; read those that you need:", lines, _MOST, _WIDTH)
