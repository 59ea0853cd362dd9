"""Before a file is read or edited: the text of the decisions that govern it, once.

Context arrives only with a tool's result. That is in time for a read, which comes before most edits. An edit that
no read prepared is turned back once, with the decisions as the reason, and passes when it is made again.
"""

from __future__ import annotations

from memlint.agent.hooks.context import DATED, ROOM, as_context, listing, paragraphs, units, wrapped
from memlint.agent.hooks.event import EDITING_TOOLS, Event, Json
from memlint.agent.hooks.quoting import Quote, in_full
from memlint.memory.memory import Memory
from memlint.recall.routing.declared import decisions_for, first_match
from memlint.storage.layout import RULE_FILE, scope_of

_MOST_IN_FULL = 12
_MOST_NAMED = 15
_TURNED_BACK = (
    "This edit was not made yet, so that you see first what was decided about {file}. "
    "Make it again, changed if need be: it will not be stopped twice."
)


def show_decisions(event: Event) -> Json | None:
    if (file := event.project_file) is None:
        return None
    decisions = [Quote(*decision) for decision in decisions_for(event.memory, file)]
    new = [quote for quote in (*decisions, *_linked_rules(event.memory, file)) if event.session.claim(quote.key)]
    if not new:
        return None
    is_edit = event.text("tool_name") in EDITING_TOOLS
    opening = f"{_TURNED_BACK.format(file=file) if is_edit else f'What was decided about {file}.'} {DATED}"
    others = listing("Also:", (quote.location(event) for quote in new[_MOST_IN_FULL:]), _MOST_NAMED, 200)
    text = paragraphs(opening, in_full(event, new[:_MOST_IN_FULL], ROOM - units(opening + others) - 4), others)
    if not is_edit:
        return as_context(event, text)
    verdict = {"permissionDecision": "deny", "permissionDecisionReason": wrapped(text)}
    return {"hookSpecificOutput": {"hookEventName": event.name, **verdict}}


def _linked_rules(memory: Memory, file: str) -> list[Quote]:
    """The rules with `paths:` that the host would load now, if they were in the project."""
    workspace = memory.workspace
    if workspace.project is workspace and not workspace.scope:
        return []
    return [
        Quote(memory, path)
        for path, rule in memory.with_role(RULE_FILE).items()
        if (workspace.project is not workspace or scope_of(path))
        and (facts := memory.host.facts(path))
        and facts.conditional
        and first_match(workspace.cache, rule.listed("paths"), [file])
    ]
