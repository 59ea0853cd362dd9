"""After a write to memory: that file's findings and their fixes, while the agent still has it in mind."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.agent.hooks.context import ROOM, clipped, inert
from memlint.agent.hooks.event import Event, within
from memlint.agent.hooks.session import SAVED
from memlint.hosts.claude.settings import main_checkout
from memlint.memory.memory import Memory
from memlint.memory.personal import move_to_personal, personal_workspace
from memlint.memory.workspace import Workspace
from memlint.storage.layout import NOTE

if TYPE_CHECKING:
    from memlint.lint.findings import Finding

_MOST_FINDINGS = 15
_MOVED = (
    "{path} is private and this repository is a team's, so memlint moved it to the user's personal store: {new}. "
    "It is listed there. Give it no line in this repository's index, and make later changes at its new place."
)


def check_written(event: Event, file: Path) -> str | None:
    """What to tell the agent, which may be nothing. None if the file is not memory."""
    memory = _memory_around(event, file)
    path = within(file, memory.workspace.root) if memory else None
    if memory is None or path is None or path not in memory.places:
        return None
    if path in memory.notes and memory.notes[path].type == "session":
        event.session.record(SAVED, path)
    return _feedback(event, memory, path)


def _memory_around(event: Event, file: Path) -> Memory | None:
    workspace = event.workspace
    if file.is_relative_to(workspace.root):
        return event.memory
    # From a worktree, the host writes to the main checkout's memory.
    if workspace.project is workspace and file.is_relative_to(main := main_checkout(workspace)):
        return Workspace.find(main).memory()
    personal = personal_workspace(workspace)
    return personal.memory() if file.is_relative_to(personal.root) else None


def _feedback(event: Event, memory: Memory, path: str) -> str:
    from click import unstyle

    from memlint.lint.check import check_all
    from memlint.memory.draft import drafting
    from memlint.render.findings import finding_lines
    from memlint.rules.base import ERROR, WARNING

    findings = check_all(memory, [path]).findings
    if any(finding.rule == "private-note" and _should_move(memory, finding) for finding in findings):
        with drafting(memory.workspace) as draft:
            moved = move_to_personal(draft, path)
            draft.save()
        return f"{_MOVED.format(path=path, new=moved)}\n\n{check_written(event, moved) or ''}".rstrip()
    # An error is repeated until it is mended. A warning may be left alone on purpose.
    errors = [f for f in findings if f.severity == ERROR]
    news = errors + [
        f for f in findings if f.severity == WARNING and event.session.claim(f"{f.rule} {f.message} {path}")
    ]
    if not news:
        return ""
    file = (memory.workspace.root / path).as_posix()
    urgency = "Mend this now: an error that you added would stop the commit." if errors else "Nothing stops the commit."
    lines = [f"memlint checked {file}. {urgency}", ""]
    lines += (unstyle(line) for finding in news[:_MOST_FINDINGS] for line in finding_lines(finding))
    if len(news) > _MOST_FINDINGS:
        lines.append(f"`memlint check` lists {len(news) - _MOST_FINDINGS:,} more.")
    if any(finding.fix and finding.fix.safe for finding in news):
        # Run in a linked repository itself, it would see the other scopes.
        where = "the project" if memory is event.memory else memory.workspace.root
        lines.append(f"For those marked (--fix), run `memlint check --fix {shlex.quote(file)}` in {where}.")
    return clipped(inert("\n".join(lines).rstrip()), ROOM)


def _should_move(memory: Memory, private: Finding) -> bool:
    """A new note always does, even where no audience is set. A committed one may have teammates' links to lose."""
    from memlint.setup.init import is_for_a_team

    is_new = any(change.path == private.path and not change.old for change in memory.pending)
    is_safe = bool(private.fix and private.fix.safe)
    return is_safe or (is_new and memory.places[private.path].role == NOTE and is_for_a_team(memory))
