"""The start of a session, of its life after compaction, and of a subagent."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from memlint.agent.hooks.context import DATED, ROOM, as_context, inert, paragraphs, units
from memlint.agent.hooks.event import Event, Json
from memlint.agent.hooks.startup import startup_page
from memlint.hosts.claude.settings import auto_memory_folder, local_settings, notes_folder, our_hooks
from memlint.memory.workspace import Workspace

Section = Callable[[Event], str]


def start_session(event: Event) -> Json | None:
    source = event.text("source")
    if event.page > 1:
        return as_context(event, _instructions(event))
    from memlint.agent.hooks import briefing
    from memlint.agent.hooks.preparing import prepare

    sections: Sequence[Section]
    synced = ""
    if source == "compact":
        from memlint.agent.hooks.compaction import anchors

        event.session.forget_shown()
        sections = (anchors, briefing.checkpoint, briefing.routed)
    else:
        sections = (
            briefing.handoffs,
            briefing.conflicts,
            briefing.routed,
            briefing.news,
            briefing.inbox,
            briefing.curation,
        )
        if event.workspace.settings.sync and source != "clear":
            from memlint.agent.hooks.syncing import sync_memory

            synced = sync_memory(event)
            event = Event(event.payload, Workspace.find(event.workspace.project.root))  # HEAD may have moved
    opening = paragraphs(_instructions(event), synced)
    text = paragraphs(opening, _brief(event, sections, ROOM - units(opening) - 2))
    with event.optional():
        prepare(event)
    answer = as_context(event, text) or {}
    for_the_user = paragraphs(_misdirected(event), synced)
    return answer | {"systemMessage": for_the_user} if for_the_user else answer


def start_subagent(event: Event) -> Json | None:
    return as_context(event, startup_page(event))


def _instructions(event: Event) -> str:
    """A resumed session still has those that it was given."""
    page = startup_page(event)
    return page if page and (event.session.claim(page) or event.text("source") != "resume") else ""


def _misdirected(event: Event) -> str:
    """A warning, if a project has moved since it was linked: what the host writes would miss the store."""
    actual, wanted = auto_memory_folder(event.workspace), notes_folder(event.memory)
    if actual in (None, wanted) or not our_hooks(local_settings(event.workspace)):
        return ""
    return f"Claude Code keeps its memory in {actual}, and not in {wanted}. Run `memlint link`."


def _brief(event: Event, sections: Sequence[Section], room: int) -> str:
    """Whole sections, the most needed first."""
    parts = [DATED]
    for section in sections:
        with event.optional():
            if (text := inert(section(event))) and units(paragraphs(*parts, text)) <= room:
                parts.append(text)
    return paragraphs(*parts) if parts[1:] else ""
