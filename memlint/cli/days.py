"""`--since` and `--until`."""

from datetime import date

import click

from memlint.audit.typed_dates import HOW_TO_WRITE, read_day
from memlint.storage.layer import ProjectOptions

since_option = click.option("--since", metavar="DATE", help='From this day on: 2026-03-09, yesterday or "3 days ago".')
until_option = click.option(
    "--until", metavar="DATE", help="Up to the end of this day. A commit's day is its author's."
)


def period(since: str | None, until: str | None, project: ProjectOptions) -> tuple[date | None, date | None]:
    today = project.today or date.today()
    first, last = _day(since, today), _day(until, today)
    if first and last and first > last:
        raise click.UsageError(f"--since {first} is after --until {last}. Swap them.")
    return first, last


def _day(text: str | None, today: date) -> date | None:
    day = None if text is None else read_day(text, today)
    if text is not None and day is None:
        raise click.UsageError(f"{text!r} is not a whole day, or reads two ways. {HOW_TO_WRITE}")
    return day
