"""Options that the commands share."""

import os
from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from memlint.cli.process import project_here
from memlint.render.output import Output
from memlint.storage.layer import ProjectOptions

Callback = Callable[..., Any]

DAY = click.DateTime(["%Y-%m-%d"])


def with_project(command: Callback) -> Callback:
    """Add `--store` and `--today`, and pass the command its `ProjectOptions` first."""

    @click.option(
        "--store", "stores", multiple=True, metavar="DIR", type=click.Path(path_type=Path, file_okay=False),
        help="Use this folder of notes, in place of those that are found.",
    )  # fmt: skip
    @click.option("--today", type=DAY, metavar="DATE", callback=as_day, help="Judge ages as of this day.")
    @wraps(command)
    def callback(stores: tuple[Path, ...], today: date | None, no_cache: bool = False, **options: Any) -> Any:
        project = project_here(options.get("output"))._replace(stores=stores, today=today, cached=not no_cache)
        return command(project, **options)

    return callback


def as_day(context: click.Context, parameter: click.Parameter, value: datetime | None) -> date | None:
    return value.date() if value else None


def store_options(project: ProjectOptions, folder: Path | None = None) -> list[str]:
    """Return what a suggested command needs, to see the same memory from a folder: by default the current one."""
    return [word for store in project.stores for word in ("--store", os.path.relpath(store, folder))]


def format_option(*others: str) -> Callable[[Callback], Callback]:
    """Add `--format`, and pass the command an `Output`."""
    return click.option(
        "--format", "output", type=click.Choice(["text", "json", *others]), default="text",
        callback=lambda context, parameter, value: Output(value), help="How to print the result.",
    )  # fmt: skip
