"""Failures that the agent has mended the same way in more than one session."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from memlint.curation.items import Offer
from memlint.hosts.turns import ACTIVITY, Turn
from memlint.memory.view import View
from memlint.notes.text import quoted
from memlint.notes.triggers import is_in_any_failure
from memlint.recall.archive.steps import steps_of
from memlint.recall.moments.action import effective_commands, shell_action
from memlint.recall.moments.circumstances import is_a_slip
from memlint.recall.moments.lessons import Lessons
from memlint.recall.recoveries import Recovery, recoveries

_VARIES = r"\S*[\d/]\S*"  # a word of an error that has a number or a path
# That gets around a guard, and is no lesson to teach.
_BY_FORCE = r"(?:^|\s)(?:-f\b|--force|--no-verify|--hard|--insecure|-k\b|--skip|--ignore|sudo\b|HUSKY=0|SKIP=)"


def unsaved_fixes(view: View, turns: list[Turn]) -> Iterator[Offer]:
    found: dict[tuple[str, str], dict[str, Recovery]] = defaultdict(dict)
    for (session, *_), own in groupby(sorted(turns, key=_lane), _lane):
        for recovery in recoveries(steps_of(own)):
            if (fix := _fix_of(view, recovery)) and not re.search(_BY_FORCE, fix):
                found[re.sub(_VARIES, "", recovery.failure.detail), fix][session] = recovery
    lessons = Lessons(view)
    for (_, fix), sessions in sorted(found.items(), key=lambda pair: -len(pair[1])):
        _, command, error, _ = next(iter(sessions.values())).failure
        if len(sessions) > 1 and not lessons.at(shell_action(command, view.project.checkout.root, error)):
            summary = f"`{command}` failed the same way in {len(sessions)} sessions, and no note has the fix."
            parts = ("--part", f"Symptom=`{command}` fails with `{error}`.", "--part", f"Fix=Run `{fix}`.")
            trigger = ("--set", f"errors={max(re.split(_VARIES, error), key=len).strip()}")
            options = ("--type", "blocker", "--description", f"When `{command}` fails, run `{fix}`", *trigger, *parts)
            yield Offer(summary, (f"failure: {quoted(error, 160)}", f"fix: {fix}"), options)


def _lane(turn: Turn) -> tuple[str, str, bool]:
    """The activity log tells of the same calls as the transcript, so each is read apart."""
    return turn.session, turn.agent, turn.role == ACTIVITY


def _fix_of(view: View, recovery: Recovery) -> str:
    """Return the command that mended a failure, or "" if that was ordinary work, as editing the code is."""
    error = recovery.failure.detail
    if recovery.edited or is_in_any_failure(re.sub(_VARIES, "", error)):
        return ""
    if recovery.kind == "pattern":
        return "" if is_a_slip(error) else recovery.passed
    tried = (line for line in reversed(recovery.ran) if effective_commands(shell_action(line, view.layer.root, "")))
    return next(tried, "")
