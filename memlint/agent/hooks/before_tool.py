"""Before a file is read or edited: the text of the decisions that govern it, once.

Context arrives only with a tool's result. That is in time for a read, which comes before most edits. An edit that
no read prepared is turned back once, with the decisions as the reason, and passes when it is made again.
"""

from memlint.agent.hooks.context import DATED, ROOM, listing, paragraphs, units
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.quoting import Quote, in_full
from memlint.hosts.events import Reply
from memlint.memory.citations import covered
from memlint.memory.memory import Memory
from memlint.recall.routing.declared import decisions_for
from memlint.storage.layout import Role, scope_of

_MOST_IN_FULL = 12
_MOST_NAMED = 15
_TURNED_BACK = (
    "This edit was not made yet, so that you see first what was decided about {file}. "
    "Make it again, changed if need be: it will not be stopped twice."
)


def show_decisions(event: Event) -> Reply | None:
    if (file := event.project_file) is None:
        return None
    decisions = [Quote(*decision) for decision in decisions_for(event.view, file)]
    new = [quote for quote in (*decisions, *_linked_rules(event.view.main, file)) if event.session.claim(quote.key)]
    if not new:
        return None
    is_edit = event.sent.tool.is_edit
    opening = f"{_TURNED_BACK.format(file=file) if is_edit else f'What was decided about {file}.'} {DATED}"
    others = listing("Also:", (quote.location(event) for quote in new[_MOST_IN_FULL:]), _MOST_NAMED, 200)
    text = paragraphs(opening, in_full(event, new[:_MOST_IN_FULL], ROOM - units(opening + others) - 4), others)
    return Reply(refusal=text) if is_edit else Reply(context=text)


def _linked_rules(memory: Memory, file: str) -> list[Quote]:
    """Return the rules with `paths:` that the host would load now, if they were in the project."""
    layer = memory.layer
    return [
        Quote(memory, path)
        for path in (memory.with_role(Role.RULE_FILE) if layer.is_elsewhere or layer.scope else ())
        if (layer.is_elsewhere or scope_of(path)) and (facts := memory.host.facts(path)) and facts.conditional
        if covered(memory, path, [file])
    ]
