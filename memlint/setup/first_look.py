"""What is worth knowing of a project's memory when it has just been set up."""

from collections import Counter
from typing import NamedTuple

from memlint.curation.decisions import decisions
from memlint.curation.items import Item
from memlint.curation.plan import make_plan
from memlint.lint.check import check_layers
from memlint.memory.memory import Memory
from memlint.memory.template import is_template_page
from memlint.memory.truth.listing import CheckedClaim, list_claims
from memlint.memory.truth.verdict import State
from memlint.memory.view import View
from memlint.notes.claims.claim import Kind
from memlint.setup.copy_notes import has_content
from memlint.storage.layout import Role, scope_of


class FirstLook(NamedTuple):
    notes: int  # that are this project's alone
    broken: list[CheckedClaim]  # those of a line number last
    first: Item | None  # of `curate`'s decisions


def first_look(view: View) -> FirstLook:
    notes = sum(count_notes(memory)[memory.layer.scope] for memory in view.with_own_notes)
    claims = (claim for memory in view.layers for claim in list_claims(view, memory, memory.places))
    broken = sorted((c for c in claims if c.verdict == State.BROKEN), key=lambda c: c.kind == Kind.LINE)
    plan = make_plan(view, check_layers(view).findings) if notes or broken else []
    return FirstLook(notes, broken, next(iter(decisions(plan)), None))


def count_notes(memory: Memory) -> Counter[str | None]:
    """Return how many notes each scope has. An index that holds facts and no links is one."""
    indexes = (path for path in memory.with_role(Role.INDEX) if not memory.graph.targets.get(path))
    facts = [path for path in indexes if has_content(memory.document(path).body)]
    paths = (*memory.with_role(Role.NOTE), *facts)
    return Counter(scope_of(path) for path in paths if not is_template_page(memory, path))
