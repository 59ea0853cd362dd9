"""`memlint status`."""

from __future__ import annotations

import click

from memlint.cli.common import format_option, show, with_workspace
from memlint.curation.status import status as measure
from memlint.memory.workspace import Workspace
from memlint.render.status import status_text


@click.command()
@format_option()
@with_workspace
def status(workspace: Workspace, output: str) -> None:
    """Show memory's health: freshness, cost in tokens, and findings."""
    health = measure(workspace.memory())
    show(output, lambda: status_text(health), lambda: health)
