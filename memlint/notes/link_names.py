"""The loose spellings by which a link finds a note."""

import re

from memlint.notes.fields import TYPES
from memlint.notes.links import LINE_SUFFIX
from memlint.notes.words import fold

_TYPE_PREFIXES = tuple(f"{name} " for name in TYPES)


def without_type(folded: str) -> str:
    """Return a folded name without its type, as `db rules` for `feedback db rules`.

    Agents drop or change that prefix.
    """
    return folded.partition(" ")[2] if folded.startswith(_TYPE_PREFIXES) else folded


def spellings(name: str) -> set[str]:
    folded = fold(name)
    return {folded, without_type(folded)}


def typo_keys(folded: str) -> tuple[str, str]:
    """Return a name's start and end, at least one of which a slip of the keys leaves as it was."""
    return f"{folded[:4]}…", f"…{folded[-4:]}"


def typo_keys_of_link(target: str) -> set[str]:
    """Return keys, one of which is among the `typo_keys_of_name` of any file that a link finds or nearly finds."""
    return {end for form in _forms(target) for end in typo_keys(without_type(fold(form)))}


def typo_keys_of_name(name: str) -> set[str]:
    return {end for form in _forms(name) for spelling in spellings(form) for end in typo_keys(spelling)}


def _forms(written: str) -> set[str]:
    written = re.sub(LINE_SUFFIX, "", written) if ":" in written else written
    return {form.removesuffix(".md") for form in (written, written.rstrip("/").rpartition("/")[2])}
