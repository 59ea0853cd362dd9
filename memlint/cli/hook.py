"""`memlint hook`, for its help. To run it, the entry point goes around click."""

import sys

import click

from memlint.hosts import HOST
from memlint.render.output import Output


@click.command()
@click.argument("page", required=False)
def hook(page: str | None) -> None:
    """Answer one of the agent's hook events, read from stdin.

    `memlint link` has the host call it. It always exits 0, and `memlint doctor` shows its failures. Instructions
    that are too long for one answer continue on PAGE 2 and 3.
    """
    from memlint.agent.hooks.entry import run_hook

    if sys.stdin.isatty():
        Output().warn(f"memlint hook reads an event from {HOST.name}. `memlint link` sets that up.")
    else:
        run_hook([page] if page else [])
