"""`memlint ingest`."""

from datetime import date
from pathlib import Path

import click

import memlint
from memlint.cli.common import DAY, as_day
from memlint.cli.write import Writing, verb
from memlint.write.change import WriteResult


@click.command()
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(True, dir_okay=False, path_type=Path)
)
@click.option("--origin", metavar="TEXT", help="Where it came from. By default, the file's name.")
@click.option(
    "--date",
    "day",
    type=DAY,
    callback=as_day,
    metavar="DATE",
    help="Its own date. By default, one in its name, or today.",
)
@click.option(
    "--page", "pages", multiple=True, metavar="NOTE", help="A page that it bears on, in place of those found."
)
@click.option("--redact", is_flag=True, help="Put asterisks in place of credentials, and don't refuse them.")
@click.option("--common", is_flag=True, help="File it at the top level, which every scope sees.")
@verb
def ingest(
    writing: Writing,
    files: tuple[Path, ...],
    origin: str | None,
    day: date | None,
    pages: tuple[str, ...],
    redact: bool,
    common: bool,
) -> WriteResult:
    """File raw material under sources/, and queue it in the inbox.

    It takes markdown, text, and VTT or SRT transcripts. The pages that one bears on count as stale until they are
    edited or verified. Filed sources are shared with all who can read the repository.

    \b
    Example:
      memlint ingest call-2026-03-09.vtt
    """
    return memlint.ingest(*files, origin=origin, day=day, pages=pages, redact=redact, common=common, **writing)
