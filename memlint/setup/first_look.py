"""What is worth knowing of a project's memory when it has just been set up."""

from typing import NamedTuple

from memlint.curation.decisions import decisions
from memlint.curation.items import Item
from memlint.curation.plan import make_plan
from memlint.memory.template import is_template_page
from memlint.memory.truth.listing import CheckedClaim, list_claims
from memlint.memory.truth.verdict import State
from memlint.memory.view import View
from memlint.storage.layout import Role, scope_of


class FirstLook(NamedTuple):
    notes: int  # that are this project's alone
    broken: list[CheckedClaim]
    first: Item | None  # of `curate`'s decisions


def first_look(view: View) -> FirstLook:
    notes = [
        path
        for memory in view.with_notes
        for path in memory.with_role(Role.NOTE)
        if scope_of(path) == memory.layer.scope and not is_template_page(memory, path)
    ]
    claims = (claim for memory in view.layers for claim in list_claims(view, memory, memory.places))
    items = decisions(make_plan(view)) if notes else []
    return FirstLook(len(notes), [claim for claim in claims if claim.verdict == State.BROKEN], next(iter(items), None))
