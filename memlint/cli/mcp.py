"""`memlint mcp`."""

import sys
from datetime import date
from pathlib import Path

import click

from memlint.cli.common import DAY, as_day
from memlint.hosts import HOSTS
from memlint.render.output import Output
from memlint.storage.layer import ProjectOptions

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=_FOLDER)
@click.option(
    "--store", "stores", multiple=True, metavar="DIR", type=_FOLDER,
    help="Serve this folder of notes, in place of those that are found.",
)  # fmt: skip
@click.option("--today", type=DAY, callback=as_day, metavar="DATE", help="Judge ages as of this day.")
@click.option("--agent", type=click.Choice(list(HOSTS)), help="Offer no tools where this agent is not wired.")
def mcp(folder: Path | None, stores: tuple[Path, ...], today: date | None, agent: str | None) -> None:
    """Serve a project's memory to any agent, over MCP on stdin and stdout.

    DIR is the project; by default, the one around the current folder. The tools are search, read, route, add, update,
    verify, check and sql.

    \b
    Examples:
      claude mcp add memlint -- memlint mcp
      codex mcp add memlint -- memlint mcp
    """
    from memlint.agent.mcp.server import serve

    if sys.stdin.isatty():
        Output().warn("Waiting for an MCP client. An agent starts this command itself: see `memlint mcp -h`.")
    serve(ProjectOptions(folder, stores, today, parallel=True), agent)
