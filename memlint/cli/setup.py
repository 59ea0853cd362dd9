"""`memlint init`, `doctor` and `uninstall`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from memlint.cli.common import format_option, show, with_workspace
from memlint.lint.check import require_git
from memlint.memory.workspace import Workspace
from memlint.render.setup import doctor_text, init_text, uninstall_text
from memlint.setup import gate
from memlint.setup.doctor import FAIL, diagnose
from memlint.setup.init import initialise
from memlint.share import driver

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
    """Say whether commits are really gated."""
    diagnoses = diagnose(workspace.project)
    healthy = all(diagnosis.state != FAIL for diagnosis in diagnoses)
    show(output, lambda: doctor_text(diagnoses), lambda: {"ok": healthy, "checks": diagnoses})
    sys.exit(int(not healthy))


@click.command()
@format_option()
def uninstall(output: str) -> None:
    """Take memlint's hooks and merge driver out again. Notes and config stay."""
    workspace = Workspace.here()
    repository = require_git(workspace, "uninstall")
    undone = [*gate.uninstall(repository), *driver.unregister(repository)]
    workspace.cache.discard()
    workspace.worktree_cache.discard()
    show(output, lambda: uninstall_text(workspace.root, undone), lambda: {"undone": undone})
