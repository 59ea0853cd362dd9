"""Two notes probably say the same in other words.

An agent that can't recall a note writes it again. Notes whose names and descriptions overlap are compared by the
TF-IDF cosine of all their words. Dated and numbered series, and notes that link to each other, are left alone.
Long notes, filed documents and a wiki's pages share words with their neighbours by design, so there it is information.

Given, `memory/migrate-first.md`:

    ---
    description: Run database migrations before deploying to staging
    ---
    Run the database migrations before each staging deploy, or the workers crash on missing columns.

Bad, `memory/staging-deploys.md`:

    ---
    description: Staging deploys need the database migrations applied first
    ---
    Workers crash on missing columns unless migrations are applied to the database ahead of a staging deploy.

Good, `memory/staging-deploys.md`:

    ---
    description: Staging deploys are announced in the release channel
    ---
    Post the commit range there, so that testers know what to try.

Fix: `memlint merge` them. If both are needed, link one to the other.

Options: `threshold`, the cosine from which two notes count as similar. The bar is a fifth lower for two short notes,
and a sixth higher for two long ones.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.memory.affected_files import linking_files
from memlint.memory.conflicts import conflicts
from memlint.memory.lifecycle import is_jotting
from memlint.memory.memory import Memory
from memlint.memory.pairs import partners
from memlint.memory.similarity import compare_stores
from memlint.notes.text import join_first
from memlint.rules.base import Fault, Rule, Severity, merge_command


class Options(NamedTuple):
    threshold: float = 0.5


def check(memory: Memory) -> Iterator[Fault]:
    for store in compare_stores(memory):
        conflicting = {conflict.pair for conflict in conflicts(memory)}
        pairs = [
            pair
            for pair, score in store.similar(linking_files(memory)).items()
            if score >= max(memory.config.options(RULE.name, Options(), path).threshold for path in pair)
            and pair not in conflicting
            and not memory.graph.are_linked(*pair)
        ]
        for path, others in partners(pairs).items():
            yield Fault(
                path,
                "description",
                f"This note probably says the same as {join_first(others)}.",
                f"Run `{merge_command(memory, others[0], path)}`. If both are needed, link one to the other.",
                related=tuple((other, "description") for other in others[:3]),
                severity=None if _are_short_notes(memory, path, others[0]) else Severity.INFO,
            )


def _are_short_notes(memory: Memory, *paths: str) -> bool:
    return all(is_jotting(memory, path) and memory.notes[path].is_one_fact for path in paths)


RULE = Rule("similar-topic", Severity.WARNING, __doc__, check_memory=check, options=Options())
