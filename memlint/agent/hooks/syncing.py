"""Syncing as a session starts and ends, for a user who turned that on."""

from functools import partial

import memlint
from memlint.agent.hooks.context import clipped, defused, paragraphs
from memlint.agent.hooks.event import Event
from memlint.errors import MemlintError
from memlint.hosts.events import Moment
from memlint.render.output import formatted, unstyled
from memlint.render.sync import sync_text
from memlint.share.outcome import WAITING

_SECONDS = 15  # for each repository
_ROOM = 700


def sync_memory(event: Event) -> str:
    """Sync the project's memory and the personal store. Return what needs attention, which is usually nothing."""
    problems = []
    # What is left uncommitted at the start is an earlier session's work.
    session = event.session.id if event.sent.moment != Moment.SESSION_START else None
    for layer, is_pushed in event.synced.items():
        personal = layer is not event.project.main
        command = "memlint sync" + " --personal" * personal
        with event.optional():
            try:
                done = layer.repository and memlint.sync(
                    personal=personal, offline=not is_pushed, session=session, seconds=_SECONDS, project=event.project
                )
            except MemlintError as error:
                problems.append(f"`{command}` failed: {error}")
                raise
            if done and (
                done.fails
                or done.conflicts
                or any(f.rule == "lost-content" for f in done.findings)
                or done.status == WAITING
            ):
                problems.append(
                    f"`{command}` needs attention:\n{unstyled(formatted(done, partial(sync_text, command=command)))}"
                )
    return paragraphs(*(clipped(defused(problem), _ROOM) for problem in problems))
