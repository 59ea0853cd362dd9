"""A stretch of days to search or to forget."""

from datetime import date, datetime, time
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.hosts.turns import timestamp


class Period(NamedTuple):
    """Local days, with both ends included."""

    since: date | None = None
    until: date | None = None

    @property
    def bounds(self) -> tuple[str, str]:
        """The first and last timestamps."""
        first, last = date(1971, 1, 1), date(3000, 1, 1)  # within what every platform can convert
        since, until = (min(max(day, first), last) for day in (self.since or first, self.until or last))
        return timestamp(datetime.combine(since, time.min)), timestamp(datetime.combine(until, time.max))

    def holds(self, day: date | None) -> bool:
        if day is None:
            return not any(self)
        return (self.since or day) <= day <= (self.until or day)


def period_of(since: date | None, until: date | None) -> Period:
    """Return the days that a user asked for. Raises MemlintError if they run backwards."""
    if since and until and since > until:
        raise MemlintError(f"since, {since}, is after until, {until}. Swap them.")
    return Period(since, until)
