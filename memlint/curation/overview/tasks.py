"""The plan as `curate` gives it, with a count in place of what is private."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from memlint.curation.decisions import decisions
from memlint.curation.items import APPLY, Item
from memlint.memory.memory import Memory
from memlint.storage.layout import Role


class Task(NamedTuple):
    """One decision."""

    kind: str
    summary: str
    items: list[Item]  # one, or the like items that it stands for
    left_out: int  # more of them, which are private
    command: tuple[str, ...]  # that does all the like items, private ones too


class Tasks(NamedTuple):
    decisions: list[Task]  # the costliest first
    mechanical: dict[str, int]  # by kind, all that `curate --apply` does
    private_mechanical: int  # how many of those are left out
    left_out: int  # items


def tasks(memory: Memory, plan: list[Item], screen: Callable[[Item], Item | None]) -> Tasks:
    sources, found, hidden = memory.with_role(Role.SOURCE), [], list[Item]()
    for decision in decisions(plan):
        members = [(item, screen(item)) for item in decision.members or [decision]]
        # A source is raw input, and often a transcript.
        items = [shown._replace(evidence=()) if shown.path in sources else shown for _, shown in members if shown]
        hidden += (item for item, shown in members if not shown)
        if items:
            command = decision.command if decision.members and decision.command[:2] == APPLY else ()
            summary = decision.summary if decision.members else items[0].summary
            found.append(Task(decision.kind, summary, items, len(members) - len(items), command))
    mechanical = Counter(item.kind for item in plan if item.mechanical)
    return Tasks(found, dict(mechanical.most_common()), sum(item.mechanical for item in hidden), len(hidden))
