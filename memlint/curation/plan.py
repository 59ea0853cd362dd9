"""`curate`: what to do about memory, ranked; and doing the part that takes no judgement."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from itertools import chain

from memlint.curation import overlaps
from memlint.curation.code import with_diffs
from memlint.curation.decisions import is_done_in_bulk, with_ids_and_costs
from memlint.curation.finished_plans import done_plan_items
from memlint.curation.from_findings import finding_items
from memlint.curation.ignored import ignored_items
from memlint.curation.inbox import clear_done, inbox_items
from memlint.curation.items import APPLY, Item
from memlint.curation.obstacles import with_runnable_commands
from memlint.curation.oversize import is_full
from memlint.curation.recurring import recurring_items
from memlint.curation.retiring import can_be_archived, old_report_items, retiring_items
from memlint.curation.routing import unnoted_code, unrouted_pages
from memlint.curation.triggers import trigger_items
from memlint.errors import NotFound, Refused
from memlint.lint.check import check_all
from memlint.lint.engine import Linter
from memlint.lint.findings import Finding, Report
from memlint.lint.fixes import apply_fixes
from memlint.memory.draft import Draft
from memlint.memory.index_parts import split_index
from memlint.memory.memory import Memory
from memlint.memory.supplements import fold_supplements
from memlint.memory.view import View
from memlint.progress import with_progress
from memlint.rules.registry import RULES
from memlint.write.archiving import archive_paths
from memlint.write.change import Outcome

_PLANNING = "Making the plan"


def make_plan(
    view: View, findings: list[Finding], paraphrases: overlaps.Paraphrases | None = None, with_use: bool = False
) -> list[Item]:
    """Return every item, the costliest first. `paraphrases` are more pairs of notes that may say the same.

    A plan that others may read draws on no past session, and on the usage record only `with_use`.
    """
    memory, retiring = view.main, list(retiring_items(view.main))
    leaving = {item.path for item in retiring if item.mechanical}
    pairs = [finding for finding in findings if finding.rule in overlaps.KIND_OF_RULE]
    searches: list[Iterable[Item]] = [
        finding_items(view, findings),
        overlaps.overlap_items(memory, pairs, paraphrases or {}),
        overlaps.conflict_copy_items(memory),
        done_plan_items(memory),
        old_report_items(memory),
        inbox_items(memory),
        _supplement_items(memory),
        unrouted_pages(memory),
        unnoted_code(view),
        trigger_items(memory),
        ignored_items(memory) if with_use or not view.is_public else (),
        () if view.is_public else recurring_items(view),
    ]
    others = chain.from_iterable(with_progress(searches, memory.layer.options.progress, _PLANNING, len(searches)))
    # Archiving settles all about a note but its errors: a secret is no safer in the archive.
    items = retiring + [item for item in others if item.kind == "error" or leaving.isdisjoint((item.path, item.other))]
    items = with_diffs(memory, sorted(items, key=lambda item: (-item.weight, item.path)))
    return with_ids_and_costs(memory, list(with_runnable_commands(view, items, findings)))


def items_meant(plan: list[Item], wanted: str) -> list[Item]:
    """Return the item with an id, or all of a kind. Raises NotFound."""
    if items := [item for item in plan if wanted in (item.id, item.kind)]:
        return items
    raise NotFound(f"the plan has nothing called {wanted!r}. `memlint curate --list` gives each decision's id.")


def do_items(draft: Draft, skipped: Set[str], items: list[Item]) -> list[Outcome]:
    """Do some items, and no others: archive what they would, and do what is mechanical."""
    if not (doable := list(filter(is_done_in_bulk, items))):
        raise Refused("that takes your judgement. Run the command that `memlint curate` gives for each item.")
    leaving = {item.path for item in doable if item.command[:1] == ("archive",)} - skipped
    leaving = {path for path in leaving if can_be_archived(draft.memory, path)}
    outcomes = archive_paths(draft, sorted(leaving)) if leaving else []
    mended = {item.path for item in doable if item.command[:1] != ("archive",)} - skipped
    others = {draft.of(memory).label(path) for memory in draft.view.checked for path in memory.places} - mended
    steps = dict.fromkeys(_STEPS[item.kind] for item in doable if item.path in mended and item.kind in _STEPS)
    return outcomes + [outcome for step in steps for outcome in step(draft, others | skipped)]


def do_mechanical_items(draft: Draft, skipped: Set[str]) -> list[Outcome]:
    """Do the mechanical items. None of them loses text, and `restore`, `mv` or git undoes each."""
    return [outcome for step in (_retire, _fold, _fix, _split, _clear) for outcome in step(draft, skipped)]


def _retire(draft: Draft, skipped: Set[str]) -> list[Outcome]:
    retiring = [item.path for item in retiring_items(draft.memory) if item.mechanical and item.path not in skipped]
    return archive_paths(draft, retiring) if retiring else []


def _supplement_items(memory: Memory) -> Iterator[Item]:
    for path, index in memory.host.supplements.items():
        if path in memory.notes and path not in memory.uncommitted:  # until then, it is being proposed
            yield Item("supplement", path, f"Fold it into {index}.", command=APPLY, mechanical=True)


def _fold(draft: Draft, skipped: Set[str]) -> list[Outcome]:
    indexes = draft.memory.host.supplements
    merged = [item.path for item in _supplement_items(draft.memory) if item.path not in skipped]
    fold_supplements(draft, merged)
    return [Outcome("folded", indexes[path], path) for path in merged]


def _fix(draft: Draft, skipped: Set[str], rules: Set[str] = RULES.keys()) -> list[Outcome]:
    def check(memory: Memory) -> Report:
        report = check_all(memory)
        return report._replace(findings=[finding for finding in report.findings if finding.rule in rules])

    fixes = defaultdict(list)
    for part in map(draft.of, draft.view.checked):
        for finding in apply_fixes(part, check, skipped=skipped):
            fixes[part.label(finding.path)].append(f"{finding.rule}: {finding.fix and finding.fix.description}")
    return [Outcome("fixed", path, notices=tuple(dict.fromkeys(done))) for path, done in fixes.items()]


def _split(draft: Draft, skipped: Set[str]) -> list[Outcome]:
    crowded = {rated.fault.path for rated in Linter(draft.memory).faults({"size-cap", "context-budget"})}
    return [
        Outcome("split", index, notices=tuple(f"Moved entries to {part}." for part in parts))
        for index in sorted(crowded - skipped)
        if is_full(draft.memory, index) and (parts := split_index(draft, index))
    ]


def _clear(draft: Draft, skipped: Set[str]) -> list[Outcome]:
    cleared = clear_done(draft, skipped)
    return [Outcome("cleared", done.inbox, notices=(f"{done.source} is worked in.",)) for done in cleared]


_STEPS: dict[str, Callable[[Draft, Set[str]], list[Outcome]]] = {
    "fix": partial(_fix, rules=RULES.keys() - {"orphan"}),
    "orphan": partial(_fix, rules={"orphan"}),
    "over-cap": _split,
    "near-cap": _split,
    "inbox": _clear,
    "supplement": _fold,
}
