"""`memlint review`."""

from __future__ import annotations

import sys

import click

from memlint.audit.review import review as compare
from memlint.cli.common import echo, format_option, show, with_workspace
from memlint.memory.workspace import Workspace
from memlint.render.review import review_data, review_markdown, review_text


@click.command()
@click.argument("base")
@click.argument("head", required=False)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@format_option("markdown")
@with_workspace
def review(workspace: Workspace, base: str, head: str | None, strict: bool, output: str) -> None:
    """Say what the agent will believe after a change.

    HEAD, or without it the work tree, is compared with its merge base with BASE. The exit status is 1 if the
    change brings errors.

    \b
    Examples:
      memlint review origin/main    this branch
      memlint review HEAD           what is not committed yet
      memlint review main their-branch --format markdown
    """
    found = compare(workspace, base, head, for_others=output == "markdown")
    if output == "markdown":
        echo(review_markdown(found))
    else:
        show(output, lambda: review_text(found), lambda: review_data(found))
    sys.exit(int(found.report.fails(strict)))
