"""One picture of a memory."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from memlint.audit.events import events
from memlint.curation.items import Item
from memlint.curation.overview.cost import Cost, cost
from memlint.curation.overview.pages import Page, pages
from memlint.curation.overview.tasks import Tasks, tasks
from memlint.curation.overview.timeline import Commit, timeline
from memlint.curation.status import STATES, Status, count_uses, measure_health
from memlint.lint.findings import HIDDEN_FINDING, Finding
from memlint.memory.privacy_filter import PrivacyFilter
from memlint.memory.view import View
from memlint.storage.layout import Role


class Totals(NamedTuple):
    """The figures of `status`. They count what is private too."""

    notes: dict[str, int]  # by state
    claims: dict[str, int]  # by verdict
    findings: dict[str, int]  # by severity
    sessions: int | None  # that the hooks have recorded; None if use is left out
    used: int  # notes
    private: int  # of the notes
    shared: dict[str, int]  # the notes of each shared layer


class Remark(NamedTuple):
    """A finding, without the source line that its page's own text has."""

    path: str
    line: int | None  # None for the file as a whole
    rule: str
    severity: str
    message: str


class Overview(NamedTuple):
    name: str
    linked_to: str | None  # the name of the memory repository, if that is another
    stores: list[str]
    today: date
    history_gap: str | None  # why ages and events are missing
    totals: Totals
    cost: Cost
    pages: list[Page]
    findings: list[Remark]
    plan: Tasks
    commits: list[Commit]
    private_files: int  # how many are left out


def gather(
    view: View,
    privacy: PrivacyFilter,
    screen: Callable[[Any], Any],
    findings: list[Finding],
    plan: list[Item],
    with_use: bool,
) -> Overview:
    """Put the picture together. `screen` takes what is private out of any result."""
    memory, health = view.main, measure_health(view, findings)
    shown = [each for each in screen(findings) if each.path not in privacy.paths and each.message != HIDDEN_FINDING]
    listed = list(pages(view, privacy, shown, with_use))
    return Overview(
        name=view.layer.scope or view.project.checkout.root.name,
        linked_to=view.layer.root.name if view.project.is_linked else None,
        stores=health.stores,
        today=memory.today,
        history_gap=health.age_unknown,
        totals=_totals(view, health, privacy, with_use),
        cost=cost(view, health, privacy),
        pages=listed,
        findings=list(map(_remark, shown)),
        plan=tasks(memory, plan, screen),
        commits=list(timeline(memory, {page.path for page in listed}, screen(list(events(memory))))),
        private_files=sum(len(privacy.paths & each.places.keys()) for each in view.checked),
    )


def _totals(view: View, health: Status, privacy: PrivacyFilter, with_use: bool) -> Totals:
    notes = {state: sum(states[state] for states in health.notes.values()) for state in STATES}
    findings = Counter[str]()
    for _, severity, count in health.findings:
        findings[str(severity)] += count
    use = count_uses(view.main) if with_use else None
    sessions, used = (use.sessions, sum(notes.values()) - use.never_used) if use else (0 if with_use else None, 0)
    private = len(view.main.with_role(Role.NOTE).keys() & privacy.paths)
    shared = {layer.name: layer.notes for layer in health.shared}
    return Totals(notes, health.claims, dict(findings), sessions, used, private, shared)


def _remark(finding: Finding) -> Remark:
    line = finding.location.line if finding.location.length else None
    return Remark(
        finding.path, line, finding.rule, str(finding.severity), f"{finding.message} {finding.advice}".strip()
    )
