"""`memlint mcp`."""

from __future__ import annotations

import sys
from datetime import datetime
from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=_FOLDER)
@click.option(
    "--store", "stores", multiple=True, metavar="DIR", type=_FOLDER,
    help="Serve this folder of notes, in place of those that are found.",
)  # fmt: skip
@click.option("--today", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Judge ages as of this day.")
def mcp(folder: Path | None, stores: tuple[Path, ...], today: datetime | None) -> None:
    """Serve a project's memory to any agent, over MCP on stdin and stdout.

    DIR is the project; by default, the one around the current folder. The tools are search, read, route, add, update,
    verify, check and sql.

    \b
    Examples:
      claude mcp add memlint -- memlint mcp
      codex mcp add memlint -- memlint mcp
    """
    from memlint.agent.mcp.server import Project, serve

    if sys.stdin.isatty():
        click.echo("Waiting for an MCP client. An agent starts this command itself: see `memlint mcp -h`.", err=True)
    serve(Project(folder or Path.cwd(), folder is not None, stores, today.date() if today else None))
