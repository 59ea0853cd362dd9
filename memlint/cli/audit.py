"""`memlint log`, `blame` and `show`."""

from __future__ import annotations

import click

from memlint.audit.actions import ACTIONS
from memlint.audit.blame import blame as attribute
from memlint.audit.events import Filter
from memlint.audit.lineage import find_any
from memlint.audit.log import read_log
from memlint.audit.show import note_at
from memlint.cli import common
from memlint.cli.common import format_option, with_workspace
from memlint.cli.days import period
from memlint.lint.check import require_git
from memlint.memory.workspace import Workspace
from memlint.render.audit import blame_data, blame_text, log_text, shown_heading
from memlint.render.terminal import safe_lines

_TEXT_LIMIT = 100  # events
_every_scope = click.option("--all", "every_scope", is_flag=True, help="Look in every scope, not only this project's.")


@click.command()
@click.argument("note", required=False)
@click.option("--since", metavar="DATE", help="From this day on.")
@click.option("--until", metavar="DATE", help="Up to the end of this day.")
@click.option("--author", default="", metavar="TEXT", help="Part of a name or an email.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Notes of this type, such as feedback.")
@click.option(
    "--action",
    "actions",
    multiple=True,
    type=click.Choice(ACTIONS),
    metavar="ACTION",
    help=f"One of {', '.join(ACTIONS)}.",
)
@click.option("--session", default="", metavar="ID", help="What this agent session wrote. Part of an id will do.")
@click.option(
    "--limit", "-n", type=click.IntRange(min=0), metavar="N",
    help=f"At most this many events; 0 for all. The default is {_TEXT_LIMIT} for text, and all for JSON.",
)  # fmt: skip
@_every_scope
@format_option()
@with_workspace
def log(
    workspace: Workspace,
    note: str | None,
    since: str | None,
    until: str | None,
    author: str,
    types: tuple[str, ...],
    actions: tuple[str, ...],
    session: str,
    limit: int | None,
    every_scope: bool,
    output: str,
) -> None:
    """List what happened to memory, or to one note.

    \b
    Examples:
      memlint log --since "7 days ago" --type feedback
      memlint log deploy-order     one note, through its renames, even if it is deleted
    """
    if limit is None and output == "text":
        limit = _TEXT_LIMIT
    first, last = period(since, until, workspace.today)
    wanted = Filter(first, last, author, [kind.lower() for kind in types], actions, session)
    memory = (workspace.unscoped() if every_scope else workspace).memory()
    found = read_log(memory, note, wanted, limit or None)
    common.show(output, lambda: log_text(found), lambda: found)


@click.command()
@click.argument("note")
@_every_scope
@format_option()
@with_workspace
def blame(workspace: Workspace, note: str, every_scope: bool, output: str) -> None:
    """Say who wrote each statement of a note, and when.

    A statement keeps its author through renames, rewrapping and merges of notes.

    \b
    Example:
      memlint blame staging
    """
    require_git(workspace, "blame")
    memory = (workspace.unscoped() if every_scope else workspace).memory()
    path = find_any(memory, note)
    blamed = attribute(memory, path)
    common.show(
        output, lambda: blame_text(path, blamed, memory.workspace.history.gap), lambda: blame_data(path, blamed)
    )


@click.command()
@click.argument("note")
@click.option(
    "--at", "moment", default="HEAD", metavar="REV_OR_DATE", help="A commit, an ISO timestamp or a day's end."
)
@_every_scope
@format_option()
@with_workspace
def show(workspace: Workspace, note: str, moment: str, every_scope: bool, output: str) -> None:
    """Print a note as the agent knew it then.

    \b
    Examples:
      memlint show deploy-order --at 2026-03-09
      memlint show CLAUDE.md --at HEAD~5
    """
    shown = note_at((workspace.unscoped() if every_scope else workspace).memory(), note, moment)
    if output == "text":
        click.echo(shown_heading(shown), err=True)
    common.show(output, lambda: safe_lines(shown.text).removesuffix("\n"), lambda: shown)
