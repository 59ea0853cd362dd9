"""The fields by which a note says when it is to be shown."""

import re
from typing import NamedTuple

from memlint.notes.fields import Fields, items_of

TRIGGER_FIELDS = frozenset({"paths", "commands", "errors", "enforce"})
COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]"

_IN_ANY_FAILURE = frozenset(
    """a an call code command err error errors exception exit exited fail failed failure fatal found last most non not
    recent status traceback warning with zero""".split()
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


def is_in_any_failure(error: str) -> bool:
    """Return whether a text is one that most failed commands print, such as "Error:"."""
    said = re.findall(r"\w+", error.lower())
    return all(word in _IN_ANY_FAILURE or (word.isascii() and len(word) < 3) for word in said)
