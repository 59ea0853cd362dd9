"""`memlint init`, `doctor` and `uninstall`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from memlint.agent.hooks.session import discard_sessions
from memlint.cli.common import format_option, show, with_workspace
from memlint.memory.workspace import Workspace
from memlint.render.setup import copy_back_offer, doctor_text, init_text, uninstall_text
from memlint.setup.diagnosis import FAIL
from memlint.setup.doctor import diagnose
from memlint.setup.init import initialise
from memlint.setup.uninstall import remove

_FOLDER = click.Path(path_type=Path, file_okay=False)


@click.command()
@click.argument("folder", metavar="[DIR]", type=_FOLDER, default=".")
@click.option("--team", is_flag=True, help="The repository is shared, so private notes are refused.")
@click.option("--store", "stores", multiple=True, metavar="DIR", type=_FOLDER, help="A folder of notes to adopt.")
@click.option(
    "--from", "source", metavar="GIT_URL[@REF]", help="Add GitHub workflows, which install memlint from here."
)
@format_option()
def init(folder: Path, team: bool, stores: tuple[Path, ...], source: str | None, output: str) -> None:
    """Start a memory repository, or gate the one that is here.

    An empty folder gets the template and a first commit. An existing repository gets a short config and the
    hooks; no note is rewritten. It is safe to repeat.

    \b
    Examples:
      memlint init my-memory     a new repository
      memlint init               this one
    """
    done = initialise(folder, team, stores, source)
    show(output, lambda: init_text(done), lambda: done)


@click.command()
@format_option()
@with_workspace
def doctor(workspace: Workspace, output: str) -> None:
    """Say whether commits are really gated, and the agent is wired."""
    diagnoses = diagnose(workspace)
    healthy = all(diagnosis.state != FAIL for diagnosis in diagnoses)
    show(output, lambda: doctor_text(diagnoses), lambda: {"ok": healthy, "checks": diagnoses})
    sys.exit(int(not healthy))


@click.command()
@click.option("--copy-back/--no-copy-back", default=None, help="Give Claude Code the notes written since `link`.")
@format_option()
def uninstall(copy_back: bool | None, output: str) -> None:
    """Undo `init` and `link` in this project. Notes, config and the transcript archive stay."""

    def wants_copies(count: int) -> bool:
        if copy_back is None and output == "text" and sys.stdin.isatty():
            return click.confirm(copy_back_offer(count), default=True)
        return bool(copy_back)

    project = Workspace.here()
    done = remove(project, wants_copies)
    discard_sessions(project.state_folder)
    show(output, lambda: uninstall_text(project.root, done), lambda: done)
