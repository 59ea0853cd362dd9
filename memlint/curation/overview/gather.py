"""One picture of a memory."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from memlint.audit.events import Event
from memlint.curation.items import Item
from memlint.curation.overview.cost import Cost, cost
from memlint.curation.overview.pages import Page, pages
from memlint.curation.overview.timeline import Commit, timeline
from memlint.lint.findings import Finding
from memlint.memory.privacy_filter import PrivacyFilter
from memlint.memory.view import View
from memlint.storage.layout import LIVE, Role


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


def gather(
    view: View,
    privacy: PrivacyFilter,
    findings: list[Finding],
    plan: list[Item],
    events: list[Event],
    left_out: LeftOut,
) -> Overview:
    """Put the picture together, from findings, items and events that hold nothing private."""
    memory = view.main
    # Sources are left out too: they are raw input, and often transcripts.
    numbers = {path: n for n, path in enumerate(sorted(memory.with_role(*LIVE, Role.ARCHIVE).keys() - privacy.paths))}
    sources = memory.with_role(Role.SOURCE)
    return Overview(
        name=view.layer.scope or view.layer.root.name,
        stores=[store.root or "." for store in memory.stores],
        today=memory.today,
        history_gap=view.layer.history.gap,
        cost=cost(view, privacy),
        severities=dict(Counter(finding.severity for finding in findings)),
        pages=list(pages(memory, privacy, numbers, findings)),
        plan=[item._replace(evidence=()) if item.path in sources else item for item in plan],
        commits=list(timeline(memory, numbers, events)),
        left_out=left_out,
    )
