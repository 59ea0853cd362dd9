"""Getting text to the model in hosts that don't listen at every moment, or don't say when they compact."""

from collections.abc import Callable

from memlint.agent.hooks.event import Event
from memlint.hosts.events import ALL_PAGES, Moment, Reply

_MID_SESSION = (Moment.PROMPT, Moment.BEFORE_TOOL, Moment.AFTER_TOOL)


def deliverable(event: Event, answer: Callable[[], Reply]) -> Reply:
    """Return the answer with what earlier hooks could not say, and keep what this one can't for a later one."""
    hooks, sent, session = event.host.hooks, event.sent, event.session
    if not hooks.hides_compaction or sent.moment not in (*_MID_SESSION, Moment.SESSION_START):
        return answer()
    rows = session.new_rows(sent.transcript)
    if sent.moment == Moment.SESSION_START:
        return answer()
    if hooks.shows_compaction(rows):  # first, so that the answer shows again what the agent has lost
        with event.optional():
            session.defer_text(_start_anew(event))
    reply = answer()
    if event.room >= ALL_PAGES and not reply.refusal:
        return reply._replace(context="\n\n".join(filter(None, [*session.take_deferred_texts(), reply.context])))
    if reply.context and not event.room:
        session.defer_text(reply.context)
        return reply._replace(context="")
    return reply


def _start_anew(event: Event) -> str:
    from memlint.agent.hooks.compaction import archive_session
    from memlint.agent.hooks.start import start_session

    archive_session(event)
    start = Event(event.host, event.sent._replace(moment=Moment.SESSION_START, cause="compact"))
    return start_session(start).context
