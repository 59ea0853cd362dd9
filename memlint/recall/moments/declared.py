"""The notes whose own triggers name an action."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from memlint.hosts.agents import HOST_AGENT, rule_reader
from memlint.notes.triggers import Triggers, comparable, is_in_any_failure
from memlint.recall.moments.action import Action, inside
from memlint.recall.text_index import TextIndex
from memlint.storage.layer import Layer
from memlint.storage.layout import Role, scope_of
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


def fired_triggers(layer: Layer, index: TextIndex, action: Action) -> Iterator[Fired]:
    declared = index.triggers(Role.NOTE) | (_linked_rules(layer, index) if layer.is_elsewhere or layer.scope else {})
    root = layer.checkout.root
    changed, read = (inside(root, files) if declared else [] for files in (action.changed, action.read))
    output = comparable(action.failure or "") if declared else ""
    for path, triggers in declared.items():
        force = Force.REFUSES if triggers.is_enforced else Force.TURNS_BACK
        if action.failure is not None:
            if error := next((e for e in triggers.errors if comparable(e) in output and not is_in_any_failure(e)), ""):
                yield Fired(path, Force.NONE, f"the output has `{error}`")
        elif command := matching_command(triggers, action):
            yield Fired(path, force, f"it is about `{command}`")
        # A note must never keep the agent from correcting that note.
        elif files := [
            file for file in matching(layer.cache, triggers.paths, changed) if root / file != layer.root / path
        ]:
            yield Fired(path, force, f"its paths cover `{files[0]}`")
        elif files := matching(layer.cache, triggers.paths, read):
            yield Fired(path, Force.NONE, f"its paths cover `{files[0]}`")


def matching_command(triggers: Triggers, action: Action) -> str | None:
    """Return the first of a note's `commands` that the action runs."""
    if not (triggers.commands and action.commands):
        return None
    from memlint.notes.shell.patterns import matches, read_pattern

    programs = {"*", *(command.program for command in action.commands)}
    likely = (trigger for trigger in triggers.commands if any(program in trigger.lower() for program in programs))
    return next((trigger for trigger in likely if matches(read_pattern(trigger), action.commands)), None)


def _linked_rules(layer: Layer, index: TextIndex) -> dict[str, Triggers]:
    """Return the rules with `paths` that the host would load itself, if they were in the project."""
    return {
        path: Triggers([glob for glob in triggers.paths if not glob.startswith("./")], [], [], False)
        for path, triggers in index.triggers(Role.RULE_FILE).items()
        if (layer.is_elsewhere or scope_of(path)) and rule_reader(path)[0] is HOST_AGENT
    }
