"""`memlint review`."""

import sys
from functools import partial

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.render.gitlab import code_quality
from memlint.render.output import Output
from memlint.render.review import review_data, review_markdown, review_text
from memlint.storage.layer import ProjectOptions


@click.command()
@click.argument("base")
@click.argument("head", required=False)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--all", "everything", is_flag=True, help="Show each statement and finding, however many there are.")
@format_option("markdown", "gitlab")
@with_project
def review(
    project: ProjectOptions, base: str, head: str | None, strict: bool, everything: bool, output: Output
) -> None:
    """Say what the agent will believe after a change.

    HEAD, or without it the work tree, is compared with its merge base with BASE. The exit status is 1 if the
    change brings errors, by its own memlint.toml or by that of BASE.

    \b
    Examples:
      memlint review origin/main    this branch
      memlint review HEAD           what is not committed yet
      memlint review main their-branch --format markdown
    """
    found = memlint.review(base, head, project=project)
    output.emit(
        found,
        text=partial(review_text, everything=everything),
        json=review_data,
        markdown=partial(review_markdown, everything=everything),
        gitlab=lambda found: code_quality(found.report),
    )
    sys.exit(int(found.report.fails(strict)))
