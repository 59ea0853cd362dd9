"""The fields that memlint knows, read the way people type them."""

import re
from datetime import UTC, date, datetime
from typing import Any

Fields = dict[str, Any]

TYPES = ("user", "feedback", "project", "reference", "decision", "pattern", "blocker", "session")
TEXT_FIELDS = ("name", "description", "title", "summary")
RETIRED = ("superseded", "archived", "rejected")  # the statuses of a note that is no longer in force
DATE_FIELDS = ("verified", "expires")
KEYWORD_FIELDS = ("type", "decay", "status", "trust")
LIST_FIELDS = ("tags", "paths", "commands", "errors", "aliases", "supersedes")
_SWITCHES = ("private", "enforce")
KNOWN_FIELDS = frozenset(
    {*TEXT_FIELDS, *DATE_FIELDS, *KEYWORD_FIELDS, *LIST_FIELDS, *_SWITCHES, "metadata", "source"} - {"aliases"}
)
_BOOLEANS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


def canonical_key(key: str) -> str:
    lower = key.lower()
    return lower if lower in KNOWN_FIELDS else key


def canonical_value(key: str, value: Any) -> Any:
    """Fold the spellings of one meaning together. What can't be read stays as it is, for the schema."""
    if not isinstance(value, str):
        return value
    if key in DATE_FIELDS:
        return day.isoformat() if (day := parse_day(value)) else value
    if key in _SWITCHES:
        return _BOOLEANS.get(value.lower(), value)
    if key == "decay" and (days := re.fullmatch(r"(\d{1,6})\s*(?:d|days?)?", value, re.I)):
        return int(days[1])
    return value.strip().lower() if key in KEYWORD_FIELDS else value


def says_private(key: str, value: Any) -> bool:
    """Return whether a field makes its note private. A `private` that is not plainly false does."""
    key = canonical_key(key)
    value = canonical_value(key, value)
    return value == "user" if key == "type" else key == "private" and value not in (False, None, "", "0", "n", "N")


def parse_day(value: object) -> date | None:
    """Return a full date in any common spelling. None if it is partial, or reads two ways like 03/04/2026."""
    if not isinstance(value, str) or len(value) > 60:
        return None
    try:
        return datetime.fromisoformat(value).date()
    except ValueError:
        readings = day_readings(value)
        return readings[0] if len(readings) == 1 else None


def day_readings(text: str) -> list[date]:
    """Return each full date that the text could mean."""
    from dateutil import parser

    if not re.search(r"\d{4}", text):
        return []
    year_first = re.match(r"\s*\d{4}", text) is not None
    text = re.sub(r"[年月년월]\s*", "-", text).rstrip("日일")
    readings = set()
    for day_first in (False,) if year_first else (False, True):
        try:
            # Two different defaults expose a part that the text left out.
            first, second = (
                parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
                for default in (datetime(2000, 1, 1), datetime(2001, 3, 3))
            )
        except (ValueError, ArithmeticError):
            return []
        if first == second:
            readings.add(first)
    return sorted(readings)


def text_field(fields: Fields, key: str) -> str:
    value = fields.get(key)
    return " ".join(value.split()) if isinstance(value, str) else ""


def as_list(value: object) -> list[str]:
    """Return a list of strings, from a list or from one comma-separated string. Commas in braces stay."""
    if isinstance(value, str):
        value = re.sub(r"(?<=[^,\s])\s+(?=#\w)", ",", value)  # as in `tags: #kafka #billing`
        value = re.findall(r"(?:\{[^{}]*\}|\[\[[^\[\]]*\]\]|[^,])+", value)
    if not isinstance(value, list):
        return []
    return [text for item in value if item is not None and (text := str(item).strip())]


def items_of(key: str, value: object) -> list[str]:
    """Return one of `LIST_FIELDS` as a list. An error's text has commas, and colons that YAML takes for a mapping."""
    if key not in ("commands", "errors"):
        return as_list(value)
    if isinstance(value, str):
        is_a_list = key == "commands" or re.fullmatch(r"\w+(?:, \w+)+", value)
        value = re.split(r"\n|,\s" if is_a_list else r"\n", value)
    items = value if isinstance(value, list) else [value]
    return as_list([text for item in items for text in (_as_typed(item) if isinstance(item, dict) else [item])])


def _as_typed(mapping: Fields) -> list[str]:
    return [f"{key}: {'' if value is None else value}" for key, value in mapping.items()]


def timestamp_on(day: date) -> str:
    """Return the present time of day on `day`, as a timestamp."""
    return datetime.combine(day, datetime.now(UTC).astimezone().timetz()).isoformat(timespec="milliseconds")
