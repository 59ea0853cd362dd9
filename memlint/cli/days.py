"""`--since` and `--until`."""

from __future__ import annotations

from datetime import date

import click

from memlint.audit.moments import HOW_TO_WRITE, read_day


def period(since: str | None, until: str | None, today: date) -> tuple[date | None, date | None]:
    first, last = _day(since, today), _day(until, today)
    if first and last and first > last:
        raise click.UsageError(f"--since {first} is after --until {last}. Swap them.")
    return first, last


def _day(text: str | None, today: date) -> date | None:
    day = None if text is None else read_day(text, today)
    if text is not None and day is None:
        raise click.UsageError(f"{text!r} is not a whole day, or reads two ways. {HOW_TO_WRITE}")
    return day
