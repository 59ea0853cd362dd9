"""Syncing as a session starts and ends, for a user who turned that on."""

from __future__ import annotations

from click import unstyle

from memlint.agent.hooks.context import clipped, inert, paragraphs
from memlint.agent.hooks.event import Event
from memlint.errors import MemlintError
from memlint.memory.personal import personal_workspace
from memlint.render.sync import sync_text
from memlint.share.outcome import WAITING
from memlint.share.sync import sync

_SECONDS = 15  # for each repository
_ROOM = 700


def sync_memory(event: Event) -> str:
    """Returns what needs attention. A sync that went well says nothing."""
    problems = []
    for workspace, command in (
        (event.workspace, "memlint sync"),
        (personal_workspace(event.workspace), "memlint sync --personal"),
    ):
        if workspace.repository is None:
            continue
        with event.optional():
            try:
                # What is left uncommitted at the start is an earlier session's work.
                outcome = sync(
                    workspace, session=event.session.id if event.name == "SessionEnd" else None, seconds=_SECONDS
                )
            except MemlintError as error:
                problems.append(f"`{command}` failed: {error}")
                raise
            if outcome.fails or outcome.conflicts or outcome.status == WAITING:
                problems.append(f"`{command}` needs attention:\n{unstyle(sync_text(outcome, command))}")
    return paragraphs(*(clipped(inert(problem), _ROOM) for problem in problems))
