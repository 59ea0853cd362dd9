"""`memlint link`."""

import click

import memlint
from memlint.cli.common import format_option
from memlint.cli.process import project_here
from memlint.hosts import HOSTS
from memlint.render.link import link_text
from memlint.render.output import Output


@click.command()
@click.argument("memory", metavar="[MEMORY_REPO]", required=False, type=click.Path())
@click.option("--scope", metavar="NAME", help="This project's folder under projects/. A new name creates it.")
@click.option(
    "--shared/--no-shared", default=None,
    help="Add it, by folder or git URL, beside the project's own; or take it away. Alone, those in memlint.toml.",
)  # fmt: skip
@click.option("--sync/--no-sync", default=None, help="Sync as each session starts and ends. Off until you ask.")
@click.option(
    "--agent", "agents", multiple=True, type=click.Choice(list(HOSTS), case_sensitive=False),
    help="Wire this agent. Repeat it for more. By default, those on this machine.",
)  # fmt: skip
@format_option()
def link(
    memory: str | None,
    scope: str | None,
    shared: bool | None,
    sync: bool | None,
    agents: tuple[str, ...],
    output: Output,
) -> None:
    """Connect this project to its own memory, or to a memory repository.

    Its agents get memlint's hooks, skills and MCP server, and what they already remembered is imported.
    It is safe to repeat: what you leave out stays as it was.

    \b
    Examples:
      memlint link                          this project's own notes
      memlint link ~/memory --scope acme    one project of a repository that serves several
      memlint link GIT_URL --shared         a company's memory, as well as this project's
      memlint link --agent codex            one more agent
    """
    output.emit(
        memlint.link(memory, scope=scope, shared=shared, sync=sync, agents=agents, project=project_here()),
        text=link_text,
    )
