"""Telling what `init` wrote from what people did. The first says nothing of any project."""

import re
from functools import cache

from memlint.memory.memory import Memory
from memlint.resources import TEMPLATE

# A heading or the head of a table, with nothing under it.
_EMPTY_HEADING = r"(?m)^(#+) .*\n\s*(?=\1 |\Z|(?!\1)#+ )"
_EMPTY_TABLE = r"(?m)^\|.*\n\|[-|]+\n(?!\|)"


def is_template_page(memory: Memory, path: str) -> bool:
    page = _pages().get(path.rpartition("/")[2])
    return page is not None and page.split() == memory.document(path).text.split()


def without_boilerplate(text: str) -> str:
    """Return a file's text without the template's own lines, and the headings that were over nothing else."""
    lines = text.splitlines()
    kept = [line for line in lines if line not in _template_lines() or not line or _is_a_frame(line)]
    if len(kept) == len(lines):
        return text
    text, count = re.sub(_EMPTY_TABLE, "", "\n".join([*kept, ""])), 1
    while count:
        text, count = re.subn(_EMPTY_HEADING, "", text)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _is_a_frame(line: str) -> bool:
    """Return whether one of the template's lines may stand around a person's own."""
    return line.startswith(("#", "---", "|---")) or line.endswith("| Read |")


@cache
def _template_lines() -> frozenset[str]:
    return frozenset(line for page in _pages().values() for line in page.splitlines())


@cache
def _pages() -> dict[str, str]:
    return {page.name: page.read_text("utf-8") for page in TEMPLATE.rglob("*.md")}
