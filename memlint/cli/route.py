"""`memlint route`."""

from __future__ import annotations

import sys

import click

from memlint.cli.common import format_option, show, with_workspace
from memlint.memory.workspace import Workspace
from memlint.recall.routing import router
from memlint.recall.routing.work_context import read_context
from memlint.render.routes import routes_text


@click.command()
@click.option("--path", "paths", multiple=True, metavar="PATH", help="A file or folder, in place of those inferred.")
@click.option("--query", default="", metavar="TEXT", help="A prompt, or what the work is about.")
@click.option("--limit", type=click.IntRange(1, 1000), metavar="N", help="Give the best N, however weak.")
@format_option()
@with_workspace
def route(workspace: Workspace, paths: tuple[str, ...], query: str, limit: int | None, output: str) -> None:
    """Name the few notes that matter for the work at hand.

    It reads the branch, the current folder, your changes and recent commits. It names nothing when nothing is
    relevant.

    \b
    Examples:
      memlint route
      memlint route --path src/billing/tax.py --query "round per line"
    """
    memory, project = workspace.memory(), workspace.project
    situation = read_context(memory, [project.relative(path) for path in paths], query, project.relative("."))
    routes = router.route(memory, situation, limit)
    show(output, lambda: routes_text(routes, project.root), lambda: {"results": routes})
    if not routes and output == "text" and sys.stderr.isatty():
        advice = "`--limit 3` gives the nearest." if memory.stores else "There is no memory here: run `memlint init`."
        click.echo(f"No note stands out. {advice}", err=True)
