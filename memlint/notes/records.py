"""Which notes are records of the past, by their paths, types and titles."""

import re
from collections.abc import Iterable
from datetime import date

from memlint.notes.fields import TYPES, parse_day
from memlint.notes.phrase_patterns import MONTH, MONTHS

_SERIES = r"\d{4}[-_]?\d\d[-_]?\d\d|\d{4}[-_]\d\d(?![^\W_])"
_DAY = r"20\d\d[-_/.年]\d\d?[-_/.月]\d\d?"
_DAY_IN_DIGITS = r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)"
_DAY_IN_WORDS = rf"(?i)(?<![a-z\d])(?:(?:{MONTH})[ ._-]+\d\d?|\d\d?[ ._-]+(?:{MONTH}))[ ,._-]+20\d\d(?!\d)"
_DIARY = (
    r"(?i)(?:^|/)(?:diar(?:y|ies)|journals?|daily|(?:work|session)?[-_]?logs|20\d\d(?:[-_/]\d\d){1,2})/"
    rf"|session[-_ ](?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*[-_ ]?\d"
)
_DATED_TITLE = rf"(?i)\W*{_DAY}|(?:\w+\W+){{0,2}}(?:session|diary|journal|log|stand-?up|handoff)\W.*{_DAY}"
_LOOKING_BACK = r"(?i)(?<![a-z])(?:retro(?:spective)?|post-?mortem)(?![a-z])"
_FINISHED_WORK = (
    r"(?i)(?<![a-z])(?:(?:session|pr|issue)-?\d+|complete|completion|summary|report|results|findings|investigation|"
    rf"audit|(?:{'|'.join(MONTHS)})-20\d\d)(?![a-z])"
)


def is_dated(path: str) -> bool:
    """Return whether a file's name ties it to a day or a month."""
    return re.search(_SERIES, path.rpartition("/")[2]) is not None


def day_in_name(stem: str) -> date | None:
    if in_digits := re.search(_DAY_IN_DIGITS, stem):
        return parse_day("-".join(in_digits.groups()))
    in_words = re.search(_DAY_IN_WORDS, stem)
    return parse_day(re.sub(r"[\W_]+", " ", in_words[0])) if in_words else None


def without_days(stem: str) -> str:
    return re.sub(_DAY_IN_DIGITS, " ", re.sub(_DAY_IN_WORDS, " ", stem))


def is_session_log(path: str, kind: str) -> bool:
    return kind == "session" or "/sessions/" in f"/{path}"


def is_record(path: str, kind: str) -> bool:
    """Return whether a note of some type tells what happened once, and so stays true as the code moves on."""
    name = path.rpartition("/")[2]
    if is_session_log(path, kind) or re.search(_LOOKING_BACK, name):
        return True
    # A note with one of our types states a fact, whatever it is called.
    return kind not in TYPES and (is_dated(path) or re.search(_FINISHED_WORK, name) is not None)


def is_of_the_past(path: str, kind: str, titles: Iterable[str]) -> bool:
    """Return whether a note is a record, or is tied to a day by its name, title or folder, whatever its type."""
    has_a_dated_title = any(re.match(_DATED_TITLE, title) for title in titles if "20" in title)
    return is_dated(path) or has_a_dated_title or re.search(_DIARY, path) is not None or is_record(path, kind)
