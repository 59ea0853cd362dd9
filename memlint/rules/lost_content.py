"""A change cuts a rule to a stub, or deletes many notes at once.

An agent that rewrites a note often keeps only what it has in mind. A rule is an instruction file, or a note of type
`feedback`, `user` or `decision`; it is cut if it loses a dozen words and 60% of its text. Many notes are ten, or three
that are half of all. Text that is archived or moves to another file is not lost.

Given, `memory/mocks.md`:

    ---
    type: feedback
    ---
    Use a real database. Start it with the postgres fixture, load the seed, and roll back after each test.

Bad, `memory/mocks.md`:

    ---
    type: feedback
    ---
    Use a real database.

Good, `memory/mocks.md`:

    ---
    type: feedback
    ---
    Use a real database: the postgres fixture starts it, loads the seed, and rolls back after each test.

Fix: if that wasn't meant, `memlint restore` the note. `memlint archive` retires one and keeps its text.
"""

from collections.abc import Iterator

from memlint.memory.losses import describe_losses, find_losses
from memlint.memory.memory import Memory
from memlint.rules.base import Fault, Rule, Severity


def check(memory: Memory) -> Iterator[Fault]:
    for path, message in describe_losses(find_losses(memory, memory.changes)).items():
        yield Fault(path, None, message, "If that wasn't meant, `memlint restore` brings the text back.", message)


RULE = Rule("lost-content", Severity.WARNING, __doc__, check_memory=check)
