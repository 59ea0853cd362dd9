"""How memory is doing, and what it needs."""

from __future__ import annotations

from datetime import date
from functools import partial

from memlint.api.calls import AnyProject, disclose, opened
from memlint.curation.decisions import by_owners, decisions, is_done_in_bulk
from memlint.curation.due import mark_curated
from memlint.curation.items import Item
from memlint.curation.plan import do_items, do_mechanical_items, items_meant, make_plan
from memlint.curation.snoozing import USUAL, is_snoozed, snooze_id, snoozed_ids
from memlint.curation.status import Status, measure_health
from memlint.errors import Refused
from memlint.lint.check import check_layers
from memlint.memory.owners import owned_by
from memlint.memory.view import View
from memlint.recall.semantic import paraphrases
from memlint.setup.gate_gaps import coverage_notices
from memlint.setup.team_notices import what_a_teammate_lacks
from memlint.write.apply import apply_what_passes
from memlint.write.change import WriteResult, result_of


def status(*, project: AnyProject = None) -> Status:
    """Return memory's health: freshness, cost in tokens, and findings by rule."""
    with opened(project) as view:
        return disclose(
            view, measure_health(view)._replace(notices=(*what_a_teammate_lacks(view), *coverage_notices(view)))
        )


def curate(
    id: str | None = None,
    *,
    apart: bool = False,
    owner: str | None = None,
    by_owner: bool = False,
    project: AnyProject = None,
) -> list[Item]:
    """Return the decisions that memory needs, the costliest to the agent first, with like items as one.

    With the `id` of such a decision, return its items; with `apart`, every item. What is snoozed is left out.
    `owner` keeps to one person's or team's files. With `by_owner`, each decision is for the same `owners`.
    """
    with opened(project) as view:
        view = view.from_folder()
        # Screened before it is folded, so that no count or excerpt tells of what is private.
        plan, snoozed = disclose(view, _plan(view, owner)), snoozed_ids(view.layer)
        mark_curated(view.layer)
        due = [item for item in (items_meant(plan, id) if id else plan) if not is_snoozed(item, snoozed - {id})]
        groups = by_owners(view, due) if by_owner else [due]
        return disclose(view, [item for group in groups for item in (group if id or apart else decisions(group))])


def tidy(
    id: str | None = None, *, owner: str | None = None, preview: bool = False, project: AnyProject = None
) -> WriteResult:
    """Do the items of `curate` that take no judgement: safe fixes, archiving, and splitting a full index.

    With an `id`, do only that decision, which may also be to archive notes that you have judged.
    """
    with opened(project) as view:
        view = view.from_folder()
        snoozed = snoozed_ids(view.layer) - {id}
        plan = _plan(view, owner) if id or snoozed or owner is not None else []
        waiting = {item.path for item in plan if is_done_in_bulk(item) and is_snoozed(item, snoozed) and item.id != id}
        items = items_meant(plan, id) if id else [item for item in plan if item.mechanical]
        if owner is not None and not items:
            return disclose(view, WriteResult([], [], {} if preview else None))
        do = partial(do_items, items=items) if id or owner is not None else do_mechanical_items
        done = apply_what_passes(view, "curate --apply", lambda draft, failed: do(draft, waiting | failed), preview)
        if not preview:
            mark_curated(view.layer)
        return disclose(view, result_of(done, preview))


def snooze(id: str, until: date | None = None, *, project: AnyProject = None) -> date:
    """Leave a decision out of `curate` until a day, by default four weeks on, and return that day.

    Today's date brings it back.
    """
    with opened(project) as view:
        view = view.from_folder()
        if all(item.is_a_leak for item in items_meant(_plan(view), id)):
            raise Refused("a leak can't wait. Mend it or, if it is a false alarm, silence it with a comment.")
        snooze_id(view.layer, id, day := until or view.layer.today + USUAL)
        return disclose(view, day)


def _plan(view: View, owner: str | None = None) -> list[Item]:
    plan = make_plan(view, check_layers(view).findings, paraphrases(view.require_memory()))
    own = None if owner is None else owned_by(view, owner, {item.path for item in plan})
    return [item for item in plan if own is None or item.path in own]
