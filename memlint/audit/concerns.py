"""What in a change could steer an agent without a reviewer seeing how."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memlint.git.log import Change
from memlint.hosts.agents import SETTINGS_FILES
from memlint.memory.lifecycle import is_live
from memlint.memory.memory import Memory
from memlint.notes.limits import Unreadable
from memlint.notes.steering import steering_passages
from memlint.notes.triggers import triggers_of
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layout import is_instructions, is_markdown


class Concern(NamedTuple):
    path: str
    line: int
    kind: str
    text: str  # the passage, or what is refused


def concerns(before: Memory, after: Memory, changes: list[Change]) -> Iterator[Concern]:
    for change in changes:
        old, new = _enforced(before, change.old_path), _enforced(after, change.path)
        if added := [trigger for trigger in new if trigger not in old]:
            yield Concern(change.path, 1, "a new enforced trigger", ", ".join(added))
        elif lifted := [trigger for trigger in old if trigger not in new]:
            yield Concern(change.path, 1, "no longer enforced", ", ".join(lifted))
        if change.new and change.path.startswith(SETTINGS_FILES):
            yield Concern(change.path, 1, "decides what the agent may run", "")
        # What moves in from where the agent didn't read it is all new.
        was_read = not change.source or (change.source in before.notes and is_live(before, change.source))
        known = Counter((each.kind, each.text) for each in _passages(before, change.old_path) if was_read)
        for concern in _passages(after, change.path):
            known[concern.kind, concern.text] -= 1
            if known[concern.kind, concern.text] < 0:
                yield concern
    for url in (url for url in after.config.shared if url not in before.config.shared):
        yield Concern(CONFIG_FILE, 1, "offers teammates the memory at", url)


def _enforced(memory: Memory, path: str) -> list[str]:
    if path not in memory.notes or not is_live(memory, path):
        return []
    triggers = triggers_of(memory.notes[path].fields)
    return [*triggers.commands, *(f"edits of {glob}" for glob in triggers.paths)] if triggers.is_enforced else []


def _passages(memory: Memory, path: str) -> Iterator[Concern]:
    """Yield from any file that the agent may be led to: also one that is excluded, or a skill's script."""
    is_within_reach = path in memory.places or memory.could_hold(path) or is_instructions(path)
    if path in memory.snapshot.files and (is_within_reach or path in memory.host.imported_data):
        with suppress(Unreadable):  # which is a finding
            document, lines = memory.document(path), set()
            for kind, (start, end) in steering_passages(document, is_markdown(path)):
                if (kind, line := document.position(start)[0]) not in lines:
                    lines.add((kind, line))
                    yield Concern(path, line, kind, " ".join(document.masked[start:end].split()))
