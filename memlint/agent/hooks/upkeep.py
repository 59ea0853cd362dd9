"""What needs no command: new projects join, upgrades reach the wiring, and the agents' own memory comes in."""

from memlint.agent.hooks.event import Event
from memlint.setup.host_folders import has_remembered_more
from memlint.setup.wiring_record import is_outdated

JOINED = "joined"  # marks the session that a project joined in, which began without its settings


def settle_in(event: Event) -> Event:
    """Do what is due as a session starts. Return the event with the memory that serves it from now on."""
    project, host = event.project, event.host
    if event.sent.cause == "compact":
        return event
    is_new = project.may_join or (event.page > 1 and event.session.has_seen(JOINED))
    if is_new or (event.page == 1 and project.has_new_remote):
        from memlint.setup.joining import join_unasked

        if is_new:
            event.session.claim(JOINED)
        with event.optional():
            join_unasked(project)
        return Event(host, event.sent, event.page)
    if event.page > 1 or not project.settings_file.exists():
        return event
    with event.optional():
        if is_outdated(project):
            from memlint.setup.wiring import wire

            wire(event.view)
    return Event(host, event.sent, event.page) if take_in_own_memory(event) else event


def take_in_own_memory(event: Event) -> bool:
    """Import what the agents have saved in their own folders since the last look. Return whether there was any."""
    with event.optional():
        if event.project.settings_file.exists() and has_remembered_more(event.project):
            from memlint.setup.importing import import_own_memory

            return bool(import_own_memory(event.project, unasked=True))
    return False
