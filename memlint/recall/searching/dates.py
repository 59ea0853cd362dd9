"""The time that a question is about: "the outage in March", "what we chose on 2026-05-04"."""

import re
from datetime import date, timedelta

from memlint.notes.phrase_patterns import MONTHS
from memlint.recall.archive.period import Period

_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_WRITTEN = (
    rf"(?:\b(in|of|last|early|late) )?(?:\b{_DAY} (?:of )?)?\b({'|'.join(MONTHS)})\b(?: {_DAY})?(?:,? ?(20\d\d))?"
)
_ISO = r"\b(20\d\d)-(\d\d)(?:-(\d\d))?\b"
_TOLD_WITHIN = timedelta(7)  # an event is often told of some days later


def period_meant(question: str, latest: date) -> Period | None:
    """Return the days that a question names. A month without a year is the last one up to `latest`."""
    if not re.search(r"20\d\d", question) and not any(month in question.lower() for month in MONTHS):
        return None
    if iso := re.search(_ISO, question):
        return _period(int(iso[1]), int(iso[2]), iso[3])
    for written in re.finditer(_WRITTEN, question.lower()):
        preposition, day_before, name, day_after, year = written.groups()
        if name != "may" or any((preposition, day_before, day_after, year)):
            month = MONTHS.index(name) + 1
            return _period(int(year or latest.year - (month > latest.month)), month, day_before or day_after)
    whole = re.search(r"(?i)\b(?:in|of|during) (20\d\d)\b", question)
    return Period(date(int(whole[1]), 1, 1), date(int(whole[1]), 12, 31) + _TOLD_WITHIN) if whole else None


def _period(year: int, month: int, day: str | None) -> Period | None:
    try:
        first = date(year, month, int(day or 1))
    except ValueError:
        return None
    return Period(first, first + timedelta(0 if day else 30) + _TOLD_WITHIN)
