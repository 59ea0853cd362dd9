"""`memlint review`."""

import sys

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.render.output import Output
from memlint.render.review import review_data, review_markdown, review_text
from memlint.storage.layer import ProjectOptions


@click.command()
@click.argument("base")
@click.argument("head", required=False)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@format_option("markdown")
@with_project
def review(project: ProjectOptions, base: str, head: str | None, strict: bool, output: Output) -> None:
    """Say what the agent will believe after a change.

    HEAD, or without it the work tree, is compared with its merge base with BASE. The exit status is 1 if the
    change brings errors.

    \b
    Examples:
      memlint review origin/main    this branch
      memlint review HEAD           what is not committed yet
      memlint review main their-branch --format markdown
    """
    found = memlint.review(base, head, project=project)
    output.emit(found, text=review_text, json=review_data, markdown=review_markdown)
    sys.exit(int(found.report.fails(strict)))
