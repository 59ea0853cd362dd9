"""`memlint log`, `blame` and `show`."""

import click

import memlint
from memlint.audit.actions import Action
from memlint.cli.common import format_option, with_project
from memlint.cli.days import period, since_option, until_option
from memlint.render.audit import blame_data, blame_text, log_text, shown_heading
from memlint.render.output import Output
from memlint.storage.layer import ProjectOptions

_TEXT_LIMIT = 100  # events
_every_scope = click.option("--all", "every_scope", is_flag=True, help="Look in every scope, not only this project's.")


@click.command()
@click.argument("note", required=False)
@since_option
@until_option
@click.option("--author", default="", metavar="TEXT", help="Part of a name or an email.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Notes of this type, such as feedback.")
@click.option(
    "--action",
    "actions",
    multiple=True,
    type=click.Choice(list(map(str, Action))),
    metavar="ACTION",
    help=f"One of {', '.join(Action)}.",
)
@click.option("--session", default="", metavar="ID", help="What this agent session wrote. Part of an id will do.")
@click.option(
    "--limit", "-n", type=click.IntRange(min=0), metavar="N",
    help=f"At most this many events; 0 for all. The default is {_TEXT_LIMIT} for text, and all for JSON.",
)  # fmt: skip
@_every_scope
@format_option()
@with_project
def log(
    project: ProjectOptions,
    note: str | None,
    since: str | None,
    until: str | None,
    author: str,
    types: tuple[str, ...],
    actions: tuple[str, ...],
    session: str,
    limit: int | None,
    every_scope: bool,
    output: Output,
) -> None:
    """List what happened to memory, or to one note.

    \b
    Examples:
      memlint log --since "7 days ago" --type feedback
      memlint log deploy-order     one note, through its renames, even if it is deleted
    """
    if limit is None and output.format == "text":
        limit = _TEXT_LIMIT
    first, last = period(since, until, project)
    found = memlint.log(
        note, since=first, until=last, author=author, types=types, actions=actions, session=session,
        limit=limit, every_scope=every_scope, project=project,
    )  # fmt: skip
    output.emit(found, text=log_text)


@click.command()
@click.argument("note")
@_every_scope
@format_option()
@with_project
def blame(project: ProjectOptions, note: str, every_scope: bool, output: Output) -> None:
    """Say who wrote each statement of a note, and when.

    A statement keeps its author through renames, rewrapping and merges of notes.

    \b
    Example:
      memlint blame staging
    """
    output.emit(memlint.blame(note, every_scope=every_scope, project=project), text=blame_text, json=blame_data)


@click.command()
@click.argument("note")
@click.option(
    "--at", "moment", default="HEAD", metavar="REV_OR_DATE", help="A commit, an ISO timestamp or a day's end."
)
@_every_scope
@format_option()
@with_project
def show(project: ProjectOptions, note: str, moment: str, every_scope: bool, output: Output) -> None:
    """Print a note as the agent knew it then.

    \b
    Examples:
      memlint show deploy-order --at 2026-03-09
      memlint show CLAUDE.md --at HEAD~5
    """
    shown = memlint.show(note, moment, every_scope=every_scope, project=project)
    if output.format == "text":
        output.warn(shown_heading(shown))
    output.emit(shown, text=lambda shown: shown.text.removesuffix("\n"))
