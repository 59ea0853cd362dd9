"""`memlint hook`: one event in, at most one answer out, and never an exit status that could block the agent."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError

# Event -> its module in this package, and the function there.
_HANDLERS = {
    "SessionStart": ("start", "start_session"),
    "SubagentStart": ("start", "start_subagent"),
    "UserPromptSubmit": ("prompt", "recall"),
    "PreToolUse": ("before_tool", "show_decisions"),
    "PostToolUse": ("after_tool", "record"),
    "PostToolUseFailure": ("after_tool", "record"),
    "PreCompact": ("compaction", "save_anchors"),
    "Stop": ("stop", "ask_to_save"),
    "SessionEnd": ("end", "end_session"),
}
_PAGES = {(): 1, ("2",): 2, ("3",): 3}

Json = dict[str, Any]


def run_hook(arguments: Sequence[str]) -> None:
    payload: Json = {}
    try:
        if sys.stdin.isatty():
            print("memlint hook reads an event from Claude Code. `memlint link` sets that up.", file=sys.stderr)
            return
        payload |= json.loads(sys.stdin.buffer.read())
        if tuple(arguments) not in _PAGES:
            raise MemlintError(f"`hook` doesn't take {' '.join(arguments)!r}. Run `memlint link` again.")
        answer = _answer(payload, _PAGES[tuple(arguments)])
    except (Exception, KeyboardInterrupt) as error:
        answer = _failed(payload, error, arguments)
    if answer:
        with suppress(OSError):  # the host stopped listening
            print(json.dumps(answer), flush=True)


def _answer(payload: Json, page: int) -> Json | None:
    if (names := _HANDLERS.get(payload["hook_event_name"])) is None:
        return None
    from memlint.agent.hooks.event import Event, find_workspace

    handler: Callable[[Event], Json | None] = getattr(import_module(f"{__package__}.{names[0]}"), names[1])

    def handle(event: Event) -> Json | None:
        return handler(event) if event.is_ours() else None

    return find_workspace(payload).run(lambda workspace: handle(Event(payload, workspace, page)))


def _failed(payload: Json, error: BaseException, arguments: Sequence[str]) -> Json | None:
    """The user is told at the start of a session, and only then."""
    name = str(payload.get("hook_event_name", "unknown"))
    with suppress(Exception):  # there is nowhere left to report to
        from memlint.setup.hook_log import log_failure

        folder = os.environ.get("CLAUDE_PROJECT_DIR") or payload.get("cwd") or os.getcwd()
        message = log_failure(Path(folder), name, error)
        if name == "SessionStart" and not arguments:
            return {"systemMessage": f"memlint could not load memory: {message}"}
    return None
