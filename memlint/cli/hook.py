"""`memlint hook`, for its help. To run it, the entry point goes around click."""

import sys

import click

from memlint.hosts import HOSTS
from memlint.render.output import Output


@click.command()
@click.argument("page", required=False)
@click.option("--agent", type=click.Choice(list(HOSTS)), help="Who calls it.")
@click.option("--event", metavar="NAME", help="The event, for an agent whose payload doesn't name it.")
def hook(page: str | None, agent: str | None, event: str | None) -> None:
    """Answer one of the agent's hook events, read from stdin.

    `memlint link` has the host call it. It always exits 0, and `memlint doctor` shows its failures. Instructions
    that are too long for one answer continue on PAGE 2 and 3.
    """
    from memlint.agent.hooks.entry import run_hook

    if sys.stdin.isatty():
        Output().warn("memlint hook reads an event from an agent. `memlint link` sets that up.")
    else:
        run_hook(["--agent", agent or "", "--event", event or "", *filter(None, [page])])
