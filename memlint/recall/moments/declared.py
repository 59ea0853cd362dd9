"""The notes whose own triggers name an action."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from memlint.hosts.base import Host
from memlint.notes.triggers import Triggers, comparable, has_error
from memlint.recall.moments.action import Action, project_paths
from memlint.recall.moments.index import Declaration, LessonIndex
from memlint.storage.layer import Layer
from memlint.storage.layout import scope_of
from memlint.storage.matching import matching


class Force(IntEnum):
    """What a match does to the action."""

    NONE = 0  # the note comes with its result
    TURNS_BACK = 1  # once, so that the note arrives in time
    REFUSES = 2


class Fired(NamedTuple):
    path: str
    force: Force
    reason: str


def fired_triggers(index: LessonIndex, action: Action, checkout: Layer, host: Host) -> Iterator[Fired]:
    layer = index.layer
    # Some hosts load the project's own rules themselves.
    declared = [
        own
        for own in index.declarations
        if not (own.is_a_rule and host.reads_default_rules)
        or layer.is_elsewhere
        or (layer.scope and scope_of(own.path))
    ]
    fired = _before(layer, declared, action, checkout) if action.failure is None else _after(declared, action.failure)
    loaded = {own.path for own in declared if own.is_loaded}
    return (each for each in (fired if declared else ()) if each.force == Force.REFUSES or each.path not in loaded)


def _before(layer: Layer, declared: list[Declaration], action: Action, checkout: Layer) -> Iterator[Fired]:
    changed, read = project_paths(checkout, action.changed), project_paths(checkout, action.read)
    for path, triggers, *_ in declared:
        force = Force.REFUSES if triggers.is_enforced else Force.TURNS_BACK
        covered = matching(layer.cache, triggers.paths, changed)
        if command := matching_command(triggers, action):
            yield Fired(path, force, f"it is about `{command}`")
        elif files := [file for file in covered if layer.is_elsewhere or file != path]:  # it can always be corrected
            yield Fired(path, force, f"its paths cover `{files[0]}`")
        elif files := matching(layer.cache, triggers.paths, read):
            yield Fired(path, Force.NONE, f"its paths cover `{files[0]}`")


def _after(declared: list[Declaration], failure: str) -> Iterator[Fired]:
    output = comparable(failure)
    for path, triggers, *_ in declared:
        if found := [error for error in triggers.errors if has_error(output, error)]:
            yield Fired(path, Force.NONE, f"the output has `{found[0]}`")


def matching_command(triggers: Triggers, action: Action) -> str | None:
    """Return the first of a note's `commands` that the action runs, unless it runs one that starts with `!` too."""
    if not (triggers.commands and action.commands):
        return None
    from memlint.notes.shell.patterns import matches, read_pattern

    # No wildcard may keep the agent from correcting the note.
    commands = [own for own in action.commands if own.program != "memlint" or "memlint" in str(triggers.commands)]
    programs = {"*", ">", *(command.program for command in commands)}
    likely = (trigger for trigger in triggers.commands if any(program in trigger.lower() for program in programs))
    found = [trigger for trigger in likely if matches(read_pattern(trigger.removeprefix("!")), commands)]
    return found[0] if found and not any(trigger[0] == "!" for trigger in found) else None
