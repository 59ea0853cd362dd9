"""What history says about memory."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

from memlint.api.calls import AnyProject, disclose, opened, several, several_of
from memlint.audit.actions import Action
from memlint.audit.blame import Blame, blame_note
from memlint.audit.events import Filter
from memlint.audit.lineage import find_any
from memlint.audit.log import Log, read_log
from memlint.audit.show import Shown, note_at
from memlint.errors import NotFound
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.recall.archive.period import period_of

if TYPE_CHECKING:
    from memlint.audit.review import Review


def log(
    note: str | None = None,
    *,
    since: date | None = None,
    until: date | None = None,
    author: str = "",
    types: Sequence[str] = (),
    actions: Sequence[str] = (),
    session: str = "",
    limit: int | None = None,
    every_scope: bool = False,
    project: AnyProject = None,
) -> Log:
    """Return what happened to memory, or to one note through its renames, newest first."""
    wanted = Filter(
        *period_of(since, until),
        author,
        list(map(str.lower, several(types))),
        several_of(actions, list(Action)),
        session,
    )
    with opened(project) as view:
        return disclose(view, read_log(view, _holder(view, note, every_scope), note, wanted, limit or None))


def blame(note: str, *, every_scope: bool = False, project: AnyProject = None) -> Blame:
    """Return who wrote each statement of a note, and when."""
    with opened(project) as view:
        view.layer.require_git("blame")
        memory = _holder(view, note, every_scope)
        return disclose(view, blame_note(memory, find_any(memory, note)))


def show(note: str, at: str = "HEAD", *, every_scope: bool = False, project: AnyProject = None) -> Shown:
    """Return a note as it was at a revision, a timestamp or the end of a day."""
    with opened(project) as view:
        return disclose(view, note_at(view, _holder(view, note, every_scope), note, at))


def review(base: str, head: str | None = None, *, project: AnyProject = None) -> Review:
    """Return what the agent will believe after a change: `head`, or the work tree, against its merge base with `base`.

    A review of a linked project or of a repository whose `audience` is set to "team" is taken to be for others.
    """
    from memlint.audit.review import compare_revisions

    with opened(project) as view:
        found = compare_revisions(view, base, head)
        is_shared = view.project.is_linked or any(memory.config.audience == "team" for memory in view.seen)
        return disclose(view, found, public=is_shared)


def _holder(view: View, note: str | None, every_scope: bool) -> Memory:
    """Return the layer whose history has a note, or else the main one."""
    view = view.unscoped() if every_scope else view
    with suppress(NotFound):
        return view.find(note, find_any)[0] if note else view.main
    return view.main
