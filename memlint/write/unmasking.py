"""Putting back what memlint masked, in a text that someone read from it and now writes again."""

import re
from collections import defaultdict
from itertools import chain

from memlint.errors import Refused
from memlint.notes.document import Document


def unmasked(text: str, original: Document) -> str:
    """Return the text with the real value for each of the original's masks. Raises Refused if one can't be placed."""
    hidden: dict[str, list[str]] = defaultdict(list)  # each run of asterisks, and what it stands for in turn
    for run in re.finditer(r"\*+", original.masked if "****" in text else ""):
        if (real := original.text[slice(*run.span())]) != run[0]:
            hidden[run[0]].append(real)
    for stars, values in hidden.items():
        pieces = re.split(rf"(?<!\*){re.escape(stars)}(?!\*)", text)
        found = len(pieces) - 1
        if len(set(values)) > 1:
            values = _in_new_order(original, stars, pieces[:-1])
        text = "".join(chain.from_iterable(zip(pieces, [*(values * found)[:found], ""], strict=True)))
    return text


def _in_new_order(original: Document, stars: str, befores: list[str]) -> list[str]:
    """Return the value for each of several masks that look alike, by the words that lead up to it in its line."""
    values = defaultdict(set)
    for run in re.finditer(rf"(?<!\*){re.escape(stars)}(?!\*)", original.masked):
        values[_lead(original.masked[: run.start()])].add(original.text[slice(*run.span())])
    if any(len(values[_lead(before)]) != 1 for before in befores):
        raise Refused(
            f"the text has asterisks where {original.path} has a value that memlint masks, and it can't tell which. "
            "Edit the file itself, or use --append."
        )
    return [min(values[_lead(before)]) for before in befores]


def _lead(before: str) -> str:
    return re.split(r"\n|\*{4}", before[-200:])[-1].lstrip("*")[-40:]
