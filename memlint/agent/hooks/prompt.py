"""Each prompt: the notes that match it and have not been shown. Usually there are none."""

import memlint
from memlint.agent.hooks.context import DATED
from memlint.agent.hooks.event import Event
from memlint.hosts.events import Reply


def recall(event: Event) -> Reply | None:
    prompt = event.sent.prompt
    if not (routes := prompt.strip() and memlint.route(query=prompt, infer=False, project=event.view)):
        return None
    from memlint.agent.hooks.quoting import routed_notes

    notes = routed_notes(event, routes)
    return Reply(context=notes and f"{DATED}\n{notes}")
