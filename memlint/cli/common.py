"""Options and plumbing that the commands share."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.storage.tables import Progress

Callback = Callable[..., Any]
NO_MEMORY = "No memory was found. `memlint init` starts one, and `--store DIR` names a folder of notes."
_PATIENCE = 0.7  # seconds of work before progress is shown


def with_workspace(command: Callback) -> Callback:
    """Add `--store` and `--today`, and pass the command its workspace. It may run twice: see `Workspace.run`."""

    @click.option(
        "--store", "stores", multiple=True, metavar="DIR", type=click.Path(path_type=Path, file_okay=False),
        help="Use this folder of notes, in place of those that are found.",
    )  # fmt: skip
    @click.option("--today", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Judge ages as of this day.")
    @wraps(command)
    def callback(stores: tuple[Path, ...], today: datetime | None, no_cache: bool = False, **options: Any) -> Any:
        day = today.date() if today else None
        # A commit is the project's own, wherever its memory is.
        if not stores and (options.get("staged") or options.get("since_ref") is not None):
            workspace = Workspace.here(today=day, cached=not no_cache)
        else:
            workspace = Workspace.find(stores=stores, today=day, cached=not no_cache)
        with progress_bar() as workspace.progress:
            workspace.project.progress = workspace.progress
            return workspace.run(lambda workspace: command(workspace, **options))

    return callback


def require_memory(workspace: Workspace) -> Memory:
    memory = workspace.memory()
    if not memory.places:
        raise MemlintError(NO_MEMORY)
    return memory


def store_options(workspace: Workspace) -> list[str]:
    """What a suggested command needs, to see the same memory."""
    return [word for store in workspace.stores for word in ("--store", os.path.relpath(workspace.root / store))]


def format_option(*others: str) -> Callable[[Callback], Callback]:
    choices = click.Choice(["text", "json", *others])
    return click.option("--format", "output", type=choices, default="text", help="How to print the result.")


def show(output: str, text: Callable[[], str], data: Callable[[], object]) -> None:
    """Print a result as text or as JSON."""
    if output == "json":
        from memlint.render.data import to_json

        echo(to_json(data()))
    elif printed := text():
        echo(printed)


def echo(text: str) -> None:
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar on a terminal, which appears only when work is slow and goes when that work is done."""
    if not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    with ExitStack() as showing:
        bars: list[Any] = []

        def update(what: str, done: int, total: int) -> None:
            if done >= total:
                showing.close()
                bars.clear()
            elif bars:
                bars[0].update(bars[0].task_ids[0], description=what, completed=done, total=total, refresh=True)
            elif time.monotonic() - started > _PATIENCE:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bars.append(
                    showing.enter_context(Bar(console=Console(stderr=True), transient=True, auto_refresh=False))
                )
                bars[0].add_task(what, completed=done, total=total)

        yield update
