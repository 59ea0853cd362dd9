"""The fields by which a note says when it is to be shown."""

import re
from typing import NamedTuple

from memlint.notes.fields import Fields, items_of

TRIGGER_FIELDS = frozenset({"paths", "commands", "errors", "enforce"})
COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]"

_MAX_PIECES = 10
_IN_ANY_FAILURE = frozenset(
    """0 1 2 a an call code command err error errors exception exit exited fail failed failure fatal found last most
    non not recent status traceback warning with zero""".split()
)


class Triggers(NamedTuple):
    paths: list[str]
    commands: list[str]
    errors: list[str]
    is_enforced: bool


def triggers_of(fields: Fields) -> Triggers:
    paths, commands, errors = (items_of(key, fields.get(key)) for key in ("paths", "commands", "errors"))
    return Triggers(paths, commands, errors, fields.get("enforce") is True)


def comparable(output: str) -> str:
    """Return a command's output, or a piece of it, without the colours, wrapping and letter case that vary."""
    return " ".join(re.sub(COLOUR, "", output).casefold().split())


def has_error(output: str, error: str) -> bool:
    """Return whether a `comparable` output has a trigger's words whole. `*` and `<name>` stand for any few."""
    pieces = re.split(r"\s*(?:\*|<\w+>)\s*", wanted := comparable(error))[:_MAX_PIECES]
    if not all(piece in output for piece in pieces) or is_in_any_failure(error):
        return False
    start, end = (
        edge * bool(re.match(r"(?a)\w", wanted[at])) for edge, at in (("(?<![a-z0-9])", 0), ("(?![a-z0-9])", -1))
    )
    first, *rest = map(re.escape, pieces)
    return re.search(start + first + "".join(f"(?>.{{0,200}}?{piece})" for piece in rest) + end, output) is not None


def is_in_any_failure(error: str) -> bool:
    """Return whether a text is one that most failed commands print, such as "Error:"."""
    said = re.findall(r"\w+", error.lower())
    is_too_short = error.isascii() and len("".join(said)) < 3
    return is_too_short or (_IN_ANY_FAILURE.issuperset(said) and said != ["command", "not", "found"])
