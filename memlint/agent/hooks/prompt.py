"""Each prompt: the notes that match it and have not been shown. Usually there are none."""

from __future__ import annotations

from memlint.agent.hooks.context import DATED, as_context, clipped, inert, listing
from memlint.agent.hooks.event import Event, Json
from memlint.agent.hooks.quoting import Quote
from memlint.recall.routing.candidates import with_personal
from memlint.recall.routing.router import Route, route
from memlint.recall.routing.work_context import WorkContext, prompt_context

_MOST = 6
_HEADING = 350
_WIDTH = 500


def recall(event: Event) -> Json | None:
    prompt = event.text("prompt")
    if not prompt.strip() or prompt.startswith("<task-notification>"):  # the host's words, not the user's
        return None
    notes = routed_notes(event, prompt_context(event.memory, prompt))
    return as_context(event, notes and f"{DATED}\n{notes}")


def routed_notes(event: Event, context: WorkContext) -> str:
    lines = []
    for found in route(event.memory, context):
        quote = _quote(event, found)
        if not event.session.has_seen(quote.key) and event.session.claim(str(found.file)):
            lines.append(f"{clipped(inert(quote.heading(event)), _HEADING)} [{'; '.join(found.reasons)}]")
    return listing("Notes that bear on this work; read those that you need:", lines, _MOST, _WIDTH)


def _quote(event: Event, found: Route) -> Quote:
    memory = event.memory if found.path in event.memory.notes else with_personal(event.memory)[-1]
    return Quote(memory, found.file.relative_to(memory.workspace.root).as_posix())
