"""`memlint route`."""

import sys
from functools import partial

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.memory.view import View
from memlint.render.output import Output
from memlint.render.routes import routes_text
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project


@click.command()
@click.option("--path", "paths", multiple=True, metavar="PATH", help="A file or folder, in place of those inferred.")
@click.option("--query", default="", metavar="TEXT", help="A prompt, or what the work is about.")
@click.option("--command", default="", metavar="TEXT", help="What the hook says before this shell command.")
@click.option("--error", default="", metavar="TEXT", help="What the hook says after a failure with this output.")
@click.option("--limit", type=click.IntRange(1, 1000), metavar="N", help="Give the best N, however weak.")
@format_option()
@with_project
def route(
    project: ProjectOptions,
    paths: tuple[str, ...],
    query: str,
    command: str,
    error: str,
    limit: int | None,
    output: Output,
) -> None:
    """Name the few notes that matter for the work at hand.

    It reads the branch, the current folder, your changes and recent commits. It names nothing when nothing is
    relevant.

    \b
    Examples:
      memlint route
      memlint route --path src/billing/tax.py --query "round per line"
      memlint route --command "npm install left-pad"
    """
    view = View(Project.find(project))
    routes = memlint.route(paths, query, command=command, error=error, limit=limit, project=view)
    output.emit(
        routes, text=partial(routes_text, project=view.project.checkout.root), json=lambda found: {"results": found}
    )
    if not routes and output.format == "text" and sys.stderr.isatty():
        advice = "The hook would be silent." if command or error else "`--limit 3` gives the nearest."
        advice = advice if view.main.stores else "There is no memory here: run `memlint init`."
        output.warn(f"No note stands out. {advice}")
