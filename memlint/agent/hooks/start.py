"""The start of a session, of its life after compaction, and of a subagent."""

from collections.abc import Callable, Sequence

from memlint.agent.hooks.context import DATED, ROOM, clipped, defused, paragraphs, room_for, utf16_length
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.startup import startup_page
from memlint.hosts import HOST
from memlint.hosts.events import Reply
from memlint.setup.host_folders import configured_memory_folder, notes_folder

Section = Callable[[Event], str]
_ADVICE_ROOM = 800


def start_session(event: Event) -> Reply:
    cause = event.sent.cause
    if event.page > 1:
        return Reply(context=_instructions(event))
    from memlint.agent.hooks import briefing
    from memlint.agent.hooks.corrections import in_startup_files
    from memlint.agent.hooks.preparing import prepare
    from memlint.setup.gate_gaps import gate_gaps

    sections: Sequence[Section]
    synced = ""
    if cause == "compact":
        from memlint.agent.hooks.compaction import essentials

        event.session.forget_shown()
        sections = (essentials, in_startup_files, briefing.overruled, briefing.checkpoint, briefing.routed)
    else:
        sections = (
            in_startup_files,
            briefing.overruled,
            briefing.handoffs,
            briefing.conflicts,
            briefing.routed,
            briefing.news,
            briefing.inbox,
            briefing.curation,
        )
        if any(event.synced.values()) and cause != "clear":
            from memlint.agent.hooks.syncing import sync_memory

            synced = sync_memory(event)
            event = Event(event.host, event.sent)  # HEAD may have moved
    advice = "" if cause == "compact" else _first_advice(event)
    opening = paragraphs(
        _instructions(event), synced, advice and f"Tell the user this, and don't do it unasked: {advice}"
    )
    text = paragraphs(opening, _brief(event, sections, min(ROOM, room_for(event.room) - utf16_length(opening) - 2)))
    with event.optional():
        prepare(event)
    return Reply(context=text, notice=paragraphs(_misdirected(event), *gate_gaps(event.view), advice, synced))


def start_subagent(event: Event) -> Reply | None:
    return Reply(context=startup_page(event))


def _instructions(event: Event) -> str:
    """Return this page of the instructions, unless a resumed session still has it."""
    page = startup_page(event)
    return page if page and (event.session.claim(page) or event.sent.cause != "resume") else ""


def _first_advice(event: Event) -> str:
    """Return what this clone lacks of its team's set-up. Each thing is said once."""
    from memlint.setup.team_notices import new_notices, what_a_teammate_lacks

    with event.optional():
        return clipped(defused(" ".join(new_notices(event.project, what_a_teammate_lacks(event.view)))), _ADVICE_ROOM)
    return ""


def _misdirected(event: Event) -> str:
    """Return a warning if the project has moved since it was linked, so that the host's notes would miss the store."""
    actual, wanted = configured_memory_folder(event.project), notes_folder(event.view)
    if (
        event.host is not HOST
        or actual in (None, wanted)
        or not HOST.settings.calls_memlint(event.project.main_checkout)
    ):
        return ""
    return f"{HOST.name} keeps its memory in {actual}, and not in {wanted}. Run `memlint link`."


def _brief(event: Event, sections: Sequence[Section], room: int) -> str:
    """Return as many whole sections as fit, the most needed first."""
    parts = [DATED]
    for section in sections:
        with event.optional():
            if (text := defused(section(event))) and utf16_length(paragraphs(*parts, text)) <= room:
                parts.append(text)
    return paragraphs(*parts) if parts[1:] else ""
