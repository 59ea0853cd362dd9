"""A `user` or `private` note, or one person's instructions are in a team's repository.

What an agent learns about one person would reach every teammate, and steer their agents too. It is an error where
`memlint.toml` says `audience = "team"`, and information where no audience is set.

Given, `memlint.toml`:

    audience = "team"

Bad, `memory/new-to-go.md`:

    ---
    type: user
    ---
    Knows Python well, and is new to Go.

Good, `memory/go-style.md`:

    ---
    type: feedback
    ---
    Explain Go idioms in reviews.

Fix: `--fix` moves the note and its index line to your personal store. If other notes link to it, the links become
plain text, which needs `--unsafe`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint.memory.memory import Memory
from memlint.memory.privacy import unshareable
from memlint.rules.base import Fault, Fix, Rule, Severity
from memlint.storage.layout import Role

if TYPE_CHECKING:
    from memlint.memory.draft import Draft


def check(memory: Memory) -> Iterator[Fault]:
    audience = memory.config.audience
    if audience == "personal":
        return
    for path in filter(memory.notes.__contains__, unshareable(memory)):
        note = memory.notes[path]
        field = "type" if note.type == "user" else "private"
        if not audience:
            message = "This note is private, and memlint.toml doesn't say who reads this repository."
            yield Fault(path, field, message, 'Set `audience` to "personal" or "team".', severity=Severity.INFO)
        elif note.is_private:
            message = "This note is about one person, but the whole team can read this repository."
            yield Fault(path, field, message, "Move it to your personal store.")
        else:
            message = "This is part of one person's instructions, but the whole team can read this repository."
            yield Fault(path, None, message, "List it in .gitignore, and take it out of git with `git rm --cached`.")


def fix(fault: Fault, memory: Memory) -> Fix | None:
    if (
        memory.config.audience != "team"
        or fault.path in memory.host.importers
        or not memory.notes[fault.path].is_private
    ):
        return None

    sources = {edge.source for edge in memory.graph.inbound(fault.path)} - {fault.path}
    only_listed = all(memory.is_index(path) for path in sources)
    safe = only_listed and memory.places[fault.path].role == Role.NOTE
    return Fix("move it and its index line to your personal store", change=_move, safe=safe)


def _move(draft: Draft, paths: list[str]) -> None:
    from memlint.memory.personal import move_to_personal

    for path in paths:
        move_to_personal(draft, path)


RULE = Rule("private-note", Severity.ERROR, __doc__, check_memory=check, fix=fix, reads_material=True, is_safety=True)
