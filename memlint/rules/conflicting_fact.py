"""Two statements match but for a number, a negation or the thing chosen.

When a fact changes, agents tend to add a note and leave the old one, and then follow either. Series, session logs,
superseded notes and sentences that a template repeats are left alone.

Given, `memory/freeze.md`:

    The release freeze starts on the 15th.

Bad, `memory/release-plan.md`:

    The release freeze starts on the 16th.

Good, `memory/release-plan.md`:

    The release ships once the [freeze](freeze.md) ends.

Fix: correct the one that is wrong, or name it in the other's `supersedes`.
"""

from collections.abc import Iterator

from memlint.memory.memory import Memory
from memlint.memory.similarity import compare_stores
from memlint.notes.text import quoted
from memlint.rules.base import Fault, Rule, Severity


def check(memory: Memory) -> Iterator[Fault]:
    reported = set()
    for store in compare_stores(memory):
        for conflict in store.conflicts:
            for (path, span), (other, other_span) in (conflict.sides, conflict.sides[::-1]):
                if (path, conflict.claim) not in reported:
                    reported.add((path, conflict.claim))
                    theirs = memory.document(other).text[slice(*other_span)]
                    yield Fault(
                        path,
                        span,
                        f"{other} says {quoted(theirs, 120)}, and the agent may follow either.",
                        "Correct the one that is wrong, or name it in the other's `supersedes`.",
                        subject=str(conflict.claim),
                        related=((other, other_span),),
                    )


RULE = Rule("conflicting-fact", Severity.WARNING, __doc__, check_memory=check)
