"""`memlint status`."""

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.render.output import Output
from memlint.render.status import status_text
from memlint.storage.layer import ProjectOptions


@click.command()
@format_option()
@with_project
def status(project: ProjectOptions, output: Output) -> None:
    """Show memory's health: freshness, cost in tokens, and findings."""
    output.emit(memlint.status(project=project), text=status_text)
