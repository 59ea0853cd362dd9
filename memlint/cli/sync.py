"""`memlint sync` and `memlint merge-driver`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from memlint.cli.common import echo
from memlint.memory.workspace import Workspace
from memlint.render.terminal import safe

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("merge-driver")
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@click.argument("path")
def merge_driver(base: Path, ours: Path, theirs: Path, path: str) -> None:
    """Merge one note or index for git.

    `memlint init` registers it. The result replaces OURS, and PATH is the file's place in the repository. It prints
    merged, conflict or not-memory.

    \b
    Examples:
      memlint merge-driver %O %A %B %P
    """
    from memlint.share.driver import MERGED, drive

    driven = Workspace.here().run(lambda workspace: drive(workspace, base, ours, theirs, path))
    if driven.copy:
        advice = "Move what is true into the first, or `git add` both; then commit."
        click.echo(safe(f"memlint: {path} keeps your version, and {driven.copy} the other. {advice}"), err=True)
    echo(driven.verdict)
    sys.exit(int(driven.verdict != MERGED))
