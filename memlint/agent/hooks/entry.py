"""`memlint hook`: one event in, at most one answer out, and never an exit status that could block the agent."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from memlint.agent.hooks.delivery import deliverable
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.watching import watch
from memlint.errors import MemlintError
from memlint.hosts import HOSTS, caller_of
from memlint.hosts.base import Host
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
    Moment.STOP: ("stop", "finish_turn"),
    Moment.SESSION_END: ("end", "end_session"),
}
_PAGES = {(): 1, ("2",): 2, ("3",): 3}


class _Call(NamedTuple):
    host: Host
    sent: HostEvent


def run_hook(arguments: Sequence[str]) -> None:
    call, rest = None, list(arguments)
    try:
        key, name, payload = _option(rest, "--agent"), _option(rest, "--event"), json.loads(sys.stdin.buffer.read())
        host = HOSTS[key] if key else caller_of(payload)
        call = _Call(host, sent) if (sent := host.hooks.parse_event(payload, name)) else None
        if tuple(rest) not in _PAGES:
            raise MemlintError(f"`hook` doesn't take {' '.join(rest)!r}. Run `memlint link` again.")
        reply = call and _answer(*call, _PAGES[tuple(rest)])
    except (Exception, KeyboardInterrupt) as error:
        reply = _failed(call and call.sent, error, rest)
    if call and reply and any(reply):
        from memlint.agent.hooks.context import send_reply  # most hooks have nothing to say

        send_reply(*call, reply)


def _option(arguments: list[str], name: str) -> str:
    """Take an option and its value out of the arguments, and return the value."""
    if name not in arguments[:-1]:
        return ""
    arguments.pop(at := arguments.index(name))
    return arguments.pop(at)


def _answer(host: Host, sent: HostEvent, page: int) -> Reply | None:
    module, function = _HANDLERS[sent.moment]
    with timed(f"hook {sent.name}"):
        event = Event(host, sent, page)
        if not event.should_answer():
            return None
        if sent.moment == Moment.SESSION_START:
            from memlint.agent.hooks.upkeep import settle_in

            event = settle_in(event)
        if sent.moment in (Moment.PROMPT, Moment.SESSION_START) and page == 1:
            event.project.main.start_snapshot()  # while the handler is imported
        handler: Callable[[Event], Reply | None] = getattr(import_module(f"{__package__}.{module}"), function)
        if not event.has_memory():
            return None
        lost = ""
        with event.optional():
            lost = watch(event)
        return deliverable(event, lambda: _with_losses(event, handler(event) or Reply(), lost))


def _with_losses(event: Event, reply: Reply, lost: str) -> Reply:
    if not lost:
        return reply
    # The agent is told only while it can still act on that.
    context = f"{lost}\n\n{reply.context}" if event.sent.moment == Moment.AFTER_TOOL else reply.context
    return Reply(context, reply.refusal, f"memlint: {lost} {reply.notice}".strip())


def _failed(sent: HostEvent | None, error: BaseException, arguments: Sequence[str]) -> Reply | None:
    """Log a failure. The user is told at the start of a session, and only then."""
    with suppress(Exception):  # there is nowhere left to report to
        from memlint.setup.hook_log import log_failure

        message = log_failure(sent.launch_folder if sent else Path.cwd(), sent.name if sent else "unknown", error)
        if sent and sent.moment == Moment.SESSION_START and not arguments:
            return Reply(notice=f"memlint could not load memory: {message}")
    return None
