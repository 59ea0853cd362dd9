"""Two statements match but for a number, a negation or the thing chosen.

When a fact changes, agents tend to add a note and leave the old one, and then follow either. Every store is
compared with the others, the instruction files and the shared layers. Series, session logs, superseded notes,
instructions for one part of the code and sentences that a template repeats are left alone. In a long note, or between
two wiki pages, a sentence mostly speaks of its own page's subject, so there it is information.

Given, `memory/freeze.md`:

    The release freeze starts on the 15th.

Bad, `memory/release-plan.md`:

    The release freeze starts on the 16th.

Good, `memory/release-plan.md`:

    The release ships once the [freeze](freeze.md) ends.

Fix: correct the one that is wrong, or name it in the other's `supersedes`.
"""

from collections.abc import Iterator

from memlint.memory.conflicts import Side, conflicts, conflicts_between
from memlint.memory.memory import Memory
from memlint.notes.text import quoted
from memlint.rules.base import Fault, Rule, Severity

_ADVICE = "Correct the one that is wrong, or name it in the other's `supersedes`."


def check(memory: Memory, others: list[Memory]) -> Iterator[Fault]:
    reported = set()
    for claim, sides in conflicts(memory):
        for ours, theirs in (sides, sides[::-1]):
            if (ours[0], claim) not in reported:
                reported.add((ours[0], claim))
                fault = _fault(claim, ours, memory, theirs)
                yield fault._replace(
                    related=(theirs,), severity=None if _are_general(memory, ours[0], theirs[0]) else Severity.INFO
                )
    for project in (other for other in others if other.layer.only_instructions):
        for claim, (ours, theirs) in conflicts_between(memory, project):
            yield _fault(claim, ours, project, theirs, "The project's ")
    for shared in (other for other in others if other.layer.shared_as):
        for claim, (ours, theirs) in conflicts_between(memory, shared):
            # It is not quoted, since more people may read a finding than that layer.
            place = f"{theirs[0]}:{shared.document(theirs[0]).position(theirs[1][0])[0]}"
            message = f"{place}, shared by {shared.layer.shared_as}, says otherwise. In this project, this line wins."
            yield Fault(
                *ours, message, "Correct the one that is wrong. If the project differs, silence this.", str(claim)
            )


def _are_general(memory: Memory, *paths: str) -> bool:
    """Return whether two files' sentences stand alone. One in a long note or a wiki leans on its page's subject."""
    notes = [path for path in paths if memory.places[path].store]
    are_pages = len(notes) == len(paths) and not any(memory.places[path].is_in_agent_store for path in notes)
    return not are_pages and all(memory.notes[path].is_one_fact for path in notes)


def _fault(claim: int, ours: Side, memory: Memory, theirs: Side, whose: str = "") -> Fault:
    said = quoted(memory.document(theirs[0]).masked[slice(*theirs[1])], 120)
    return Fault(*ours, f"{whose}{theirs[0]} says {said}, and the agent may follow either.", _ADVICE, str(claim))


RULE = Rule("conflicting-fact", Severity.WARNING, __doc__, check_layers=check, is_local=True)
