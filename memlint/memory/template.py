"""Telling what `init` and `link` wrote from what people did. The first says nothing of any project."""

import re
from functools import cache

from memlint.hosts import HOST
from memlint.memory.memory import Memory
from memlint.resources import TEMPLATE


def is_template_page(memory: Memory, path: str) -> bool:
    page = _pages().get(path.rpartition("/")[2])
    return page is not None and page.split() == memory.document(path).text.split()


def without_boilerplate(text: str) -> str:
    """Return a file's text without the template's lines, but for the headings and table heads over people's own."""
    lines, template = text.splitlines(), _template_lines()
    kept: list[str] = []
    following = ""  # the next line that stays, and isn't blank
    for line in reversed(lines):
        if line not in template or not line or _frames(line, following):
            kept.append(line)
            following = line or following
    if len(kept) == len(lines):
        return text
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(reversed(kept))).strip()
    return "" if re.fullmatch(r"# .*", text) else text


def _frames(line: str, following: str) -> bool:
    """Return whether one of the template's lines is needed to read the next."""
    if line.startswith("#"):
        return bool(following) and not re.match(f"#{{1,{line.index(' ')}}} ", following)
    return line.startswith("|") and following.startswith("|" if line.startswith("|-") else "|-")


@cache
def _template_lines() -> frozenset[str]:
    """The lines of the files that load in every session."""
    return frozenset(
        line for name in (HOST.files.instructions, HOST.files.index_name) for line in _pages()[name].splitlines()
    )


@cache
def _pages() -> dict[str, str]:
    return {page.name: page.read_text("utf-8") for page in TEMPLATE.rglob("*.md")}
