"""`memlint sync` and `memlint merge-driver`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from memlint.cli.common import echo, format_option, progress_bar, show
from memlint.errors import MemlintError
from memlint.memory.workspace import Workspace
from memlint.render.terminal import safe

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_UNATTENDED_SECONDS = 300


@click.command()
@click.option("--propose", is_flag=True, help="Push a branch for a pull request, and leave yours as it is.")
@click.option("--personal", is_flag=True, help="Sync your personal store instead.")
@click.option("--rebuild", is_flag=True, help="First replace the unpushed commits with one made from the files.")
@click.option("--message", "-m", metavar="TEXT", help="The commit message, in place of a list of what changed.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS",
    help=f"Stop waiting for the network or a hook. Without a terminal, the default is {_UNATTENDED_SECONDS}.",
)  # fmt: skip
@format_option()
def sync(propose: bool, personal: bool, rebuild: bool, message: str | None, timeout: float | None, output: str) -> None:
    """Commit memory, merge what others wrote, and push.

    Beside code, or where the branch is protected, it pushes a branch for a pull request.

    \b
    Examples:
      memlint sync              the same memory here and upstream
      memlint sync --propose    have it reviewed first
    """
    from memlint.render.sync import sync_data, sync_text
    from memlint.share.sync import sync as synchronize

    workspace = _personal_store() if personal else Workspace.find()
    unattended = not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
    seconds = timeout or (_UNATTENDED_SECONDS if unattended else None)
    with progress_bar() as workspace.progress:
        outcome = workspace.run(
            lambda workspace: synchronize(
                workspace, propose=propose, rebuild=rebuild, message=message, unattended=unattended, seconds=seconds
            )
        )
    show(output, lambda: sync_text(outcome, "memlint sync" + " --personal" * personal), lambda: sync_data(outcome))
    if personal and outcome.upstream is None and output == "text":
        echo(safe(f"The personal store is in {workspace.root}."))
    sys.exit(int(outcome.fails))


def _personal_store() -> Workspace:
    from memlint.memory.personal import personal_workspace

    workspace = personal_workspace(Workspace.find())
    if workspace.repository is None:
        raise MemlintError(
            f"you have no personal store yet. To use one from another machine, run `git clone URL {workspace.root}`."
        )
    return workspace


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
