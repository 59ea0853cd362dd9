"""`memlint setup`, `init`, `doctor` and `uninstall`."""

import sys
from pathlib import Path

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.cli.process import project_here
from memlint.errors import MemlintError
from memlint.render.machine import plan_text, set_up_text
from memlint.render.output import Output
from memlint.render.setup import copy_back_offer, doctor_data, doctor_text, init_text, uninstall_text
from memlint.setup.diagnosis import is_healthy
from memlint.setup.machine import Plan
from memlint.storage.layer import ProjectOptions

_FOLDER = click.Path(path_type=Path, file_okay=False)


@click.command()
@click.argument("folder", metavar="[DIR]", type=_FOLDER, required=False)
@click.option("--remote", metavar="URL", help="Keep it in step with this git repository, which should be private.")
@click.option("--dry-run", is_flag=True, help="Only show the plan.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask.")
@format_option()
def setup(folder: Path | None, remote: str | None, dry_run: bool, yes: bool, output: Output) -> None:
    """Give all your agents one memory, in every project.

    It makes a repository in DIR (by default ~/memory), imports what each agent remembered of each project, wires the
    agents and archives their sessions. It shows the plan, and asks once. It is safe to repeat.

    \b
    Examples:
      memlint setup
      memlint setup --remote git@host:you/memory.git    on each of your machines
    """

    def agrees(plan: Plan) -> bool:
        if output.format == "text":
            output.emit(plan, text=plan_text)
        # A program may start a repository unasked, but not touch an agent's settings or a remote.
        if dry_run or yes or (plan.is_new and not (plan.agents or plan.remote or sys.stdin.isatty())):
            return not dry_run
        try:
            return click.confirm("Go ahead?", default=False, err=True)
        except click.Abort:
            raise MemlintError("nothing was changed. To go ahead without the question, add --yes.") from None

    done = memlint.set_up(folder, remote=remote, agrees=agrees, progress=project_here().progress)
    output.emit(done, text=set_up_text)
    sys.exit(int(done.fails))


@click.command()
@click.argument("folder", metavar="[DIR]", type=_FOLDER, default=".")
@click.option("--team", is_flag=True, help="The repository is shared, so private notes are refused.")
@click.option("--store", "stores", multiple=True, metavar="DIR", type=_FOLDER, help="A folder of notes to adopt.")
@click.option(
    "--from", "source", metavar="GIT_URL[@REF]", help="Add GitHub workflows, which install memlint from here."
)
@format_option()
def init(folder: Path, team: bool, stores: tuple[Path, ...], source: str | None, output: Output) -> None:
    """Start a memory repository, or gate the one that is here.

    An empty folder gets the template and a first commit. An existing repository gets a short config and the
    hooks; no note is rewritten. It is safe to repeat.

    \b
    Examples:
      memlint init my-memory     a new repository
      memlint init               this one
    """
    output.emit(memlint.init(folder, team=team, stores=stores, source=source), text=init_text)


@click.command()
@format_option()
@with_project
def doctor(project: ProjectOptions, output: Output) -> None:
    """Say whether commits are really gated, and each agent is wired."""
    diagnoses = memlint.doctor(project=project)
    output.emit(diagnoses, text=doctor_text, json=doctor_data)
    sys.exit(int(not is_healthy(diagnoses)))


@click.command()
@click.option(
    "--copy-back/--no-copy-back", default=None, help="Give the agent's own memory the notes written since `link`."
)
@click.option("--everywhere", is_flag=True, help="Undo `setup`, and unwire every agent and project.")
@format_option()
def uninstall(copy_back: bool | None, everywhere: bool, output: Output) -> None:
    """Undo `init` and `link` in this project. Notes, config and the transcript archive stay."""

    def wants_copies(count: int) -> bool:
        if copy_back is None and output.format == "text" and sys.stdin.isatty():
            return click.confirm(copy_back_offer(count), default=True)
        return bool(copy_back)

    output.emit(
        memlint.uninstall(copy_back=wants_copies, everywhere=everywhere, project=project_here()), text=uninstall_text
    )
