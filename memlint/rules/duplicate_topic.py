"""Two notes of a store have the same name, the same description or nearly the same text.

One copy gets corrected and the other doesn't, and the agent believes whichever it reads. Session logs, dated series,
stubs and superseded notes are left alone. Each note of a cluster gets one finding. Wiki pages with different titles
may only share a template, so they warn as they arrive, and are information afterwards.

Given, `memory/deploys.md`:

    Deploys go through staging first, and wait there for the smoke tests to pass.

Bad, `memory/releasing.md`:

    Deploys go through staging first and wait there for the smoke tests to pass!

Good, `memory/releasing.md`:

    A release is a signed tag on main.

Fix: `memlint merge` them, or say in each what sets it apart.
"""

from collections.abc import Iterator

from memlint.memory.lifecycle import is_jotting
from memlint.memory.memory import Memory
from memlint.memory.pairs import partners
from memlint.memory.similarity import compare_stores
from memlint.notes.text import join_first
from memlint.notes.words import fold
from memlint.rules.base import Fault, Rule, Severity, merge_command

_SHARED = {"text": "nearly the same text", "name": "the same name", "description": "the same description"}
_SHOWN = 3
_A_TEMPLATE = 10  # pages that are all alike were made from one, and are no copies


def check(memory: Memory) -> Iterator[Fault]:
    for store in compare_stores(memory):
        shared = dict(store.duplicates)
        twins = partners(shared)
        for path, others in twins.items():
            is_boilerplate = max(len(others), len(twins[others[0]])) >= _A_TEMPLATE and not is_jotting(memory, path)
            in_common = {other: shared[min(path, other), max(path, other)] for other in others}
            what = in_common[others[0]]
            where = None if what == "text" else what
            is_own_subject = all(
                in_common[other] == "text" and _have_their_own_subjects(memory, path, other) for other in others
            )
            yield Fault(
                path,
                where,
                f"This note has {_SHARED[what]} as {join_first(others)}, so a correction to one will miss the other.",
                f"Run `{merge_command(memory, others[0], path)}`, or say in each what sets it apart.",
                severity=Severity.WARNING if is_own_subject else None,
                related=tuple((other, where) for other in others[:_SHOWN]),
                habit="hold little but a template's text" if is_boilerplate else "",
                may_be_meant=is_own_subject,
            )


def _have_their_own_subjects(memory: Memory, *paths: str) -> bool:
    titles = {fold(memory.notes[path].title) for path in paths if memory.places[path].is_a_page}
    return len(titles - {""}) == len(paths)


RULE = Rule("duplicate-topic", Severity.ERROR, __doc__, check_memory=check, is_local=True)
