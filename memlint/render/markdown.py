"""Users' text in markdown. Inside code it makes no link, image, mention or HTML."""

import re
from collections.abc import Sequence

from memlint.render.output import unstyled


def code(text: str) -> str:
    ticks = _backticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text.strip() else f"`{text}`"


def fenced(lines: Sequence[str], language: str = "text") -> str:
    text = "\n".join(lines)
    fence = _backticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def printout(title: str, output: str, limit: int, level: int = 2) -> str:
    """Return what a command printed, under a heading, cut at about `limit` bytes."""
    whole = unstyled(output).strip()
    kept = whole.encode()[:limit].decode(errors="ignore")
    cut = "" if kept == whole else "\n\nThe rest is too long to show."
    return f"{'#' * level} {title}\n\n{fenced(kept.splitlines())}{cut}"


def _backticks(text: str, least: int) -> str:
    """Return a run of backticks that nothing in the text can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
