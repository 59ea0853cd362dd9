"""The days and times that people ask history about."""

import re
from datetime import date, datetime

from memlint.notes.fields import parse_day

HOW_TO_WRITE = 'Write it as 2026-03-09, "yesterday" or "3 days ago".'
_AGO = re.compile(r"(\d{1,4})[ .](day|week)s?[ .]ago")
_DAYS = {"today": 0, "yesterday": 1, "day": 1, "week": 7}


def read_day(text: str, today: date) -> date | None:
    """Return the day that a text names, or None unless it names just one whole day."""
    text = text.strip()
    if text.lower() in ("today", "yesterday"):
        return date.fromordinal(today.toordinal() - _DAYS[text.lower()])
    if ago := _AGO.fullmatch(text.lower()):
        return date.fromordinal(today.toordinal() - int(ago[1]) * _DAYS[ago[2]])
    return None if ":" in text else parse_day(text)


def read_time(text: str) -> datetime | None:
    """Return the moment of an ISO timestamp. Without an offset it is in local time."""
    try:
        return datetime.fromisoformat(text).astimezone() if ":" in text else None
    except ValueError:
        return None
