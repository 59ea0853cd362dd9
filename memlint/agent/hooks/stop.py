"""After real work, and rarely: ask the agent to save what it learned. Each request costs the user a turn."""

import time

from memlint.agent.hooks.context import listing, paragraphs
from memlint.agent.hooks.event import Event
from memlint.hosts.events import Reply
from memlint.recall.journal import ASKED, EDITED, PASSED, SAVED, Step
from memlint.recall.recoveries import Recovery, recoveries

_REAL_WORK = 10  # five edits; or two, and a command that they mended
_WORTH = {EDITED: 2, PASSED: 1}
_WORTH_OF_A_LESSON = 5
_QUIET_SECONDS = 3600
_MOST_LESSONS = 5
_REQUEST = """\
Before you finish, save what a later session would need, as memlint's wrap-up skill describes:
- decisions with their reasons, and the user's corrections: `memlint add --type decision` or `--type feedback`
- a session log with Goal, Actions, Decisions and Learnings: `memlint add --type session` (memory/sessions/)
- give a lesson its moment: `--set commands='npm install'`, `--set errors=TEXT` or `--set paths=GLOB`
Write in your own words, with no secrets or pasted prompts. Skip what is saved already, or plain from the code."""
_SCRIPTED = "A program reads only your last message, so end by giving your answer again."


def finish_turn(event: Event) -> Reply | None:
    if (request := _ask_to_save(event)) or event.host.waits_at_end:
        return request
    from memlint.agent.hooks.end import end_turn

    return Reply(notice=end_turn(event))


def _ask_to_save(event: Event) -> Reply | None:
    if not event.sent.may_go_on:
        return None
    steps = event.session.steps()
    last = max((at for at, step in enumerate(steps) if step.kind in (ASKED, SAVED)), default=-1)
    unsaved = steps[last + 1 :]
    learned = list(recoveries(unsaved))
    if (last >= 0 and time.time() - steps[last].time < _QUIET_SECONDS) or not _is_real_work(unsaved, learned):
        return None
    event.session.record(ASKED)
    candidates = listing(
        "These failed and then passed. Keep those that could recur:", map(_told, learned), _MOST_LESSONS, 700
    )
    return Reply(refusal=paragraphs(_REQUEST, candidates, _SCRIPTED * event.sent.is_scripted))


def _is_real_work(steps: list[Step], learned: list[Recovery]) -> bool:
    """Return whether enough was done to be worth saving. Commands alone are only looking around."""
    worth = sum(_WORTH.get(step.kind, 0) for step in steps) + _WORTH_OF_A_LESSON * len(learned)
    return worth >= _REAL_WORK and bool(learned or any(step.kind == EDITED for step in steps))


def _told(recovery: Recovery) -> str:
    how = f" as `{recovery.passed}`" if recovery.kind == "pattern" else ""
    after = f" after edits to {', '.join(recovery.edited[:3])}" if recovery.edited else ""
    _, command, error, _ = recovery.failure
    return f"candidate {recovery.kind}: `{command}` failed ({error}), and passed{how}{after}"
