"""`memlint hook`: one event in, at most one answer out, and never an exit status that could block the agent."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from memlint.agent.hooks.event import Event
from memlint.agent.hooks.watching import watch
from memlint.errors import MemlintError
from memlint.hosts import HOST
from memlint.hosts.events import HostEvent, Moment, Reply
from memlint.progress import timed

# Each moment's module in this package, and the function there.
_HANDLERS = {
    Moment.SESSION_START: ("start", "start_session"),
    Moment.SUBAGENT_START: ("start", "start_subagent"),
    Moment.PROMPT: ("prompt", "recall"),
    Moment.BEFORE_TOOL: ("before_tool", "prepare_for_tool"),
    Moment.AFTER_TOOL: ("after_tool", "record"),
    Moment.BEFORE_COMPACTION: ("compaction", "archive_session"),
    Moment.STOP: ("stop", "ask_to_save"),
    Moment.SESSION_END: ("end", "end_session"),
}
_PAGES = {(): 1, ("2",): 2, ("3",): 3}


def run_hook(arguments: Sequence[str]) -> None:
    sent = None
    try:
        sent = HOST.hooks.parse_event(sys.stdin.buffer.read())
        if tuple(arguments) not in _PAGES:
            raise MemlintError(f"`hook` doesn't take {' '.join(arguments)!r}. Run `memlint link` again.")
        reply = sent and _answer(sent, _PAGES[tuple(arguments)])
    except (Exception, KeyboardInterrupt) as error:
        reply = _failed(sent, error, arguments)
    if sent and reply and any(reply):
        from memlint.agent.hooks.context import send_reply  # most hooks have nothing to say

        send_reply(sent, reply)


def _answer(sent: HostEvent, page: int) -> Reply | None:
    module, function = _HANDLERS[sent.moment]
    with timed(f"hook {sent.name}"):
        event = Event(sent, page)
        if sent.moment == Moment.PROMPT:
            event.project.main.start_snapshot()  # while the handler is imported
        handler: Callable[[Event], Reply | None] = getattr(import_module(f"{__package__}.{module}"), function)
        if not event.is_ours():
            return None
        lost = ""
        with event.optional():
            lost = watch(event)
        reply = handler(event)
        if not lost:
            return reply
        context, refusal, notice = reply or Reply()
        # The agent is told only while it can still act on that.
        context = f"{lost}\n\n{context}" if sent.moment == Moment.AFTER_TOOL else context
        return Reply(context, refusal, f"memlint: {lost} {notice}".strip())


def _failed(sent: HostEvent | None, error: BaseException, arguments: Sequence[str]) -> Reply | None:
    """Log a failure. The user is told at the start of a session, and only then."""
    with suppress(Exception):  # there is nowhere left to report to
        from memlint.setup.hook_log import log_failure

        message = log_failure(sent.launch_folder if sent else Path.cwd(), sent.name if sent else "unknown", error)
        if sent and sent.moment == Moment.SESSION_START and not arguments:
            return Reply(notice=f"memlint could not load memory: {message}")
    return None
