"""What is worth knowing of a project's memory when it has just been set up."""

from typing import NamedTuple

from memlint.curation.decisions import decisions
from memlint.curation.items import Item
from memlint.curation.plan import make_plan
from memlint.memory.memory import Memory
from memlint.memory.template import is_template_page
from memlint.memory.truth.listing import CheckedClaim, list_claims
from memlint.memory.truth.verdict import State
from memlint.memory.view import View
from memlint.setup.copy_notes import has_content
from memlint.storage.layout import Role, scope_of


class FirstLook(NamedTuple):
    notes: int  # that are this project's alone
    broken: list[CheckedClaim]
    first: Item | None  # of `curate`'s decisions


def first_look(view: View) -> FirstLook:
    notes = sum(map(count_notes, view.with_notes))
    claims = (claim for memory in view.layers for claim in list_claims(view, memory, memory.places))
    broken = [claim for claim in claims if claim.verdict == State.BROKEN]
    return FirstLook(notes, broken, next(iter(decisions(make_plan(view))), None) if notes or broken else None)


def count_notes(memory: Memory) -> int:
    """Return how many notes a layer's own scope has. An index that holds facts and no links is one."""

    def is_own(path: str) -> bool:
        return scope_of(path) == memory.layer.scope and not is_template_page(memory, path)

    indexes = (path for path in filter(is_own, memory.with_role(Role.INDEX)) if not memory.graph.targets.get(path))
    facts = sum(has_content(memory.document(path).body) for path in indexes)
    return sum(map(is_own, memory.with_role(Role.NOTE))) + facts
