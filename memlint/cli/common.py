"""Options that the commands share."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from pathlib import Path
from typing import Any, Literal

import click

from memlint.render.output import PUBLIC_FORMATS, Output
from memlint.storage.layer import ProjectOptions

Callback = Callable[..., Any]

DAY = click.DateTime(["%Y-%m-%d"])
_PATIENCE = 0.7  # seconds of work before progress is shown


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


def project_here(output: Output | None = None) -> ProjectOptions:
    """Return the options of a command that runs in the current folder."""
    started = time.monotonic()

    def progress(what: str, done: int, total: int) -> None:
        if time.monotonic() - started > _PATIENCE:
            Output().show_progress(what, done, total)

    reader: Literal["others"] | None = "others" if output and output.format in PUBLIC_FORMATS else None
    return ProjectOptions(
        reader=reader, parallel=True, progress=progress if sys.stderr and sys.stderr.isatty() else None
    )


def as_day(context: click.Context, parameter: click.Parameter, value: datetime | None) -> date | None:
    return value.date() if value else None


def store_options(project: ProjectOptions) -> list[str]:
    """Return what a suggested command needs, to see the same memory."""
    return [word for store in project.stores for word in ("--store", os.path.relpath(store))]


def format_option(*others: str) -> Callable[[Callback], Callback]:
    """Add `--format`, and pass the command an `Output`."""
    return click.option(
        "--format", "output", type=click.Choice(["text", "json", *others]), default="text",
        callback=lambda context, parameter, value: Output(value), help="How to print the result.",
    )  # fmt: skip
