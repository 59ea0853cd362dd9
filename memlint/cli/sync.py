"""`memlint sync`, and the commands that git calls."""

import sys
from functools import partial
from pathlib import Path

import click

import memlint
from memlint.cli.common import format_option
from memlint.cli.process import project_here
from memlint.memory.view import View
from memlint.render.output import Output
from memlint.storage.project import Project

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_UNATTENDED_SECONDS = 300


@click.command()
@click.argument("notes", metavar="[NOTE]...", nargs=-1)
@click.option("--propose", is_flag=True, help="Push a branch for a pull request, and leave yours as it is.")
@click.option("--topic", metavar="NAME", help="Make a separate proposal: of the NOTEs, or of all not yet proposed.")
@click.option("--personal", is_flag=True, help="Sync your personal store instead.")
@click.option("--shared", is_flag=True, help="Propose what you changed in a shared layer instead.")
@click.option("--rebuild", is_flag=True, help="First replace the unpushed commits with one; or follow a force push.")
@click.option("--message", "-m", metavar="TEXT", help="The commit message, in place of a list of what changed.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS",
    help=f"Stop waiting for the network or a hook. Without a terminal, the default is {_UNATTENDED_SECONDS}.",
)  # fmt: skip
@format_option()
def sync(
    notes: tuple[str, ...],
    propose: bool,
    topic: str | None,
    personal: bool,
    shared: bool,
    rebuild: bool,
    message: str | None,
    timeout: float | None,
    output: Output,
) -> None:
    """Commit memory, merge what others wrote, and push.

    Beside code, or where the branch is protected, it pushes a branch for a pull request.

    \b
    Examples:
      memlint sync                    the same memory here and upstream
      memlint sync --propose          have it reviewed first
      memlint sync --propose cache    that note alone, as a proposal of its own
    """
    from memlint.render.sync import sync_data, sync_text

    project = Project.find(project_here())
    unattended = not (sys.stdin.isatty() and sys.stderr.isatty())
    seconds = timeout or (_UNATTENDED_SECONDS if unattended else None)
    outcome = memlint.sync(
        *notes, propose=propose, topic=topic, personal=personal, shared=shared, rebuild=rebuild, message=message,
        unattended=unattended, seconds=seconds, project=project,
    )  # fmt: skip
    output.emit(outcome, text=partial(sync_text, command="memlint sync" + " --personal" * personal), json=sync_data)
    if personal and outcome.upstream is None and output.format == "text":
        output.say(f"The personal store is in {project.personal.root}.")
    sys.exit(int(outcome.fails))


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

    driven = drive(View(Project.here()), base, ours, theirs, path)
    if driven.copy:
        whose, then = ("your", "run `git rebase --continue`") if driven.is_rebase else ("this branch's", "commit")
        advice = f"Move what is true into the first, or `git add` both; then {then}."
        Output().warn(f"memlint: {path} keeps {whose} version, and {driven.copy} the other. {advice}")
    Output().say(driven.verdict)
    sys.exit(int(driven.verdict != MERGED))


@click.command("make-way")
@click.argument("commit", required=False)
def make_way(commit: str | None) -> None:
    """Let git merge over memory that waits in a proposal.

    `memlint sync` has git's hooks call it. It takes the changes that stand in the way of COMMIT off the disk or,
    without one, merges them back.

    \b
    Examples:
      memlint make-way origin/main
    """
    from memlint.share.pulling import step_aside

    for path, copy in step_aside(View(Project.here()), commit):
        Output().warn(f"memlint: {path} keeps your version, and {copy} the other. Keep what is true in the first.")
