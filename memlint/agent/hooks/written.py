"""After a write to memory: that file's findings and their fixes, while the agent still has it in mind."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import memlint
from memlint.agent.hooks.event import Event
from memlint.files import within
from memlint.memory.memory import Memory
from memlint.memory.unchecked import ignored_stores
from memlint.memory.view import View
from memlint.notes.records import is_session_log
from memlint.recall.journal import OPENED, SAVED, mark
from memlint.render.output import escaped, unstyled
from memlint.storage.layout import Role, is_instructions
from memlint.storage.project import Project

if TYPE_CHECKING:
    from memlint.lint.findings import Finding


_MOST_FINDINGS = 15
_MOVED = (
    "{path} is private and this repository is a team's, so memlint moved it to the user's personal store: {new}. "
    "It is listed there. Give it no line in this repository's index, and make later changes at its new place."
)


def check_written(event: Event, file: Path) -> str | None:
    """Return what to tell the agent, which may be nothing; or None if the file is not memory."""
    view = _view_around(event, file)
    path = within(file, view.layer.root) if view else None
    if view and path and path not in view.main.snapshot.files:  # git ignores it, so no commit will check it
        roots = [view.layer.root / root for root in ignored_stores(view.main) if path.startswith(f"{root}/")]
        view = View(Project.find(view.project.options._replace(stores=roots))) if roots else None
    if view is None or path is None or path not in view.main.places:
        return None
    event.session.claim(mark(OPENED, file))  # it needs no reminder of its own words
    if path in view.main.notes and is_session_log(path, view.main.notes[path].type):
        event.session.record(SAVED, path)
    findings = memlint.check([file], project=view).findings
    if any(finding.rule == "private-note" and _should_move(view.main, path, finding) for finding in findings):
        from memlint.memory.personal import move_to_personal
        from memlint.write.apply import apply

        moved = apply(view, "mv --personal", lambda draft: move_to_personal(draft, path)).value
        return f"{_MOVED.format(path=path, new=moved)}\n\n{check_written(event, Path(moved)) or ''}".rstrip()
    # Run in a linked repository itself, a fix would see the other scopes.
    return _feedback(event, findings, file, "the project" if view is event.view else str(view.layer.root))


def _view_around(event: Event, file: Path) -> View | None:
    project = event.project
    if file.is_relative_to(project.main.root):
        return event.view
    # From a worktree, the host writes to the main checkout's memory.
    if not project.is_linked and file.is_relative_to(project.main_checkout):
        return View(Project.find(project.at(project.main_checkout)))
    if file.is_relative_to(project.personal.root):
        return event.view.with_main(project.personal)
    if shared := next((layer for layer in project.shared if file.is_relative_to(layer.root)), None):
        return event.view.with_main(shared)
    checkout = project.checkout
    return event.view.unlinked() if file.is_relative_to(checkout.root) and is_instructions(file.as_posix()) else None


def _feedback(event: Event, findings: list[Finding], file: Path, where: str) -> str:
    from memlint.render.findings import finding_lines
    from memlint.rules.base import Severity

    # An error is repeated until it is mended. A warning may be left alone on purpose.
    errors = [f for f in findings if f.severity == Severity.ERROR]
    news = errors + [
        f for f in findings if f.severity == Severity.WARNING and event.session.claim(f"{f.rule} {f.message} {f.path}")
    ]
    if not news:
        return ""
    urgency = "Mend this now: an error that you added would stop the commit." if errors else "Nothing stops the commit."
    lines = [f"memlint checked {file.as_posix()}. {urgency}", ""]
    lines += (unstyled(line) for finding in escaped(news[:_MOST_FINDINGS]) for line in finding_lines(finding))
    if len(news) > _MOST_FINDINGS:
        lines.append(f"`memlint check` lists {len(news) - _MOST_FINDINGS:,} more.")
    if any(finding.fix and finding.fix.safe for finding in news):
        lines.append(f"For those marked (--fix), run `memlint check --fix {shlex.quote(file.as_posix())}` in {where}.")
    return "\n".join(lines).rstrip()


def _should_move(memory: Memory, path: str, private: Finding) -> bool:
    """Return whether to move a private note unasked. A committed one may have teammates' links to lose."""
    from memlint.memory.audience import is_for_a_team

    is_new = path in memory.added
    is_safe = bool(private.fix and private.fix.safe)
    return is_safe or (
        is_new and memory.places[path].role == Role.NOTE and path not in memory.host.importers and is_for_a_team(memory)
    )
