"""One picture of a memory."""

from __future__ import annotations

from collections import Counter
from datetime import date
from typing import NamedTuple

from memlint.audit.events import events
from memlint.curation.items import Item
from memlint.curation.overlaps import Paraphrases
from memlint.curation.overview.cost import Cost, cost
from memlint.curation.overview.pages import Page, pages, shown_paths
from memlint.curation.overview.private import find_private
from memlint.curation.overview.screen import Screen
from memlint.curation.overview.tasks import public_findings, public_items
from memlint.curation.overview.timeline import Commit, timeline
from memlint.curation.plan import make_plan
from memlint.lint.check import check_all
from memlint.memory.memory import Memory
from memlint.notes.secrets import mask


class LeftOut(NamedTuple):
    """How much is private."""

    files: int
    findings: int
    items: int


class Overview(NamedTuple):
    name: str
    stores: list[str]
    today: date
    history_gap: str | None  # why ages and events are missing
    cost: Cost
    severities: dict[str, int]  # how many findings there are of each
    pages: list[Page]
    plan: list[Item]
    commits: list[Commit]
    left_out: LeftOut


def gather(memory: Memory, paraphrases: Paraphrases | None = None) -> Overview:
    """The result holds nothing of a private note and no secret, so it can be passed on as it is."""
    workspace = memory.workspace
    findings, items = check_all(memory).findings, make_plan(memory, paraphrases)
    history = list(events(memory))
    screen = Screen(memory, find_private(memory, history))
    numbers = {path: number for number, path in enumerate(shown_paths(memory, screen))}
    shown = public_findings(screen, findings)
    plan = list(public_items(memory, screen, items))
    return Overview(
        name=mask(workspace.scope or workspace.root.name),
        stores=[mask(store.root or ".") for store in memory.stores],
        today=memory.today,
        history_gap=workspace.history.gap,
        cost=cost(memory, screen),
        severities=dict(Counter(finding.severity for finding in shown)),
        pages=list(pages(memory, screen, numbers, shown)),
        plan=[item._replace(path=mask(item.path), other=item.other and mask(item.other)) for item in plan],
        commits=list(timeline(memory, screen, numbers, history)),
        left_out=LeftOut(len(screen.paths & memory.places.keys()), len(findings) - len(shown), len(items) - len(plan)),
    )
