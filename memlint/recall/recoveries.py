"""What a session's journal says: how much was done, what was mended, and what still fails."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memlint.recall.journal import EDITED, FAILED, PASSED, Step

# These fail to say "no", which is an answer and not a blocker.
_PROBES = frozenset("[ cat cd cmp command diff find grep head ls memlint pgrep rg stat tail test type which".split())


class Recovery(NamedTuple):
    """A command that failed, and then passed."""

    kind: str  # blocker: the same command passed. pattern: it passed with more words
    failure: Step
    passed: str
    edited: list[str]  # in between
    ran: list[str]  # the commands that passed in between


def recoveries(steps: Sequence[Step]) -> Iterator[Recovery]:
    failing: dict[str, int] = {}
    for at, step in enumerate(steps):
        if _is_failure(step):
            failing.setdefault(step.subject, at)
        elif step.kind == PASSED:
            for command in [command for command in failing if _words(command) <= _words(step.subject)]:
                start = failing.pop(command)
                kind = "blocker" if command == step.subject else "pattern"
                ran = [between.subject for between in steps[start:at] if between.kind == PASSED]
                yield Recovery(kind, steps[start], step.subject, edited_files(steps[start:at]), ran)


def still_failing(steps: Sequence[Step]) -> list[Step]:
    """Return the commands that failed when they were last run, the latest first."""
    last_runs = {step.subject: step for step in steps if step.kind in (PASSED, FAILED)}
    outgrown = {recovery.failure.subject for recovery in recoveries(steps) if recovery.kind == "pattern"}
    failures = (step for step in last_runs.values() if _is_failure(step) and step.subject not in outgrown)
    return sorted(failures, key=lambda step: -step.time)


def edited_files(steps: Iterable[Step]) -> list[str]:
    return list(dict.fromkeys(step.subject for step in steps if step.kind == EDITED))


def _is_failure(step: Step) -> bool:
    last_program = step.subject.rpartition("&&")[2].split()[:1]
    return step.kind == FAILED and bool(last_program) and last_program[0] not in _PROBES


def _words(command: str) -> set[str]:
    return set(command.split())
