"""Archived turns, read as the steps of a session's journal."""

import re
from collections.abc import Iterable

from memlint.hosts import HOSTS
from memlint.hosts import turns as roles
from memlint.hosts.turns import Turn
from memlint.recall.journal import EDITED, FAILED, PASSED, Step

_SHELL = f"(?:{'|'.join(name for host in HOSTS.values() for name in host.shells)})"
_EDIT = rf"(?:{'|'.join(name for host in HOSTS.values() for name in host.editing_tools)})[:\n]"
_LOGGED = rf"{_SHELL}(?:: (?P<passed>.*)| failed: (?P<failed>.*) -> (?P<error>.*))"
_CALLED = rf"{_SHELL}\n(?:.*\n)*?command: (.*)"
_FAILED = r"Exit code \d+"


def steps_of(turns: Iterable[Turn]) -> list[Step]:
    """Return the commands and edits in one conversation's tool calls, or in its activity log."""
    steps: list[Step] = []
    for turn in turns:
        time = turn.moment.timestamp()
        if turn.role in (roles.CALL, roles.ACTIVITY) and re.match(_EDIT, turn.text):
            steps.append(Step(EDITED, turn.text, "", time))
        elif turn.role == roles.ACTIVITY and (line := re.match(_LOGGED, turn.text)):
            steps.append(
                Step(
                    PASSED if line["passed"] else FAILED,
                    line["passed"] or line["failed"] or "",
                    line["error"] or "",
                    time,
                )
            )
        elif turn.role == roles.CALL and (call := re.match(_CALLED, turn.text)):
            steps.append(Step(PASSED, call[1], "", time))
        elif turn.role == roles.OUTPUT and re.match(_FAILED, turn.text) and steps and steps[-1].kind == PASSED:
            steps[-1] = steps[-1]._replace(kind=FAILED, detail=turn.text.rpartition("\n")[2])
    return steps
