"""The parts that each type of note calls for."""

from __future__ import annotations

import re

PARTS = {
    "feedback": ("Why", "How to apply"),
    "project": ("Why", "How to apply"),
    "decision": ("Why", "How to apply"),
    "pattern": ("Problem", "Solution", "Why"),
    "blocker": ("Date", "Symptom", "Root cause", "Fix", "Prevention"),
    "session": ("Goal", "Actions", "Decisions", "Learnings"),
}
INSTRUCTION_PARTS = ("Stack", "Commands", "Conventions", "Architecture", "DO NOT")


def missing_parts(body: str, parts: tuple[str, ...]) -> list[str]:
    """A part is a heading that names it, or a label such as `**Why:**` with text after it."""
    found = r"(?im)^#+ .*\b{0}|(?:^[-* ]*|\*\*){0}\b[^:\n]{{0,40}}(?::\**|\*\*:?)\s*+(?!\*\*\w[\w ]*:)[^\s*]"
    return [part for part in parts if not re.search(found.format(part.rstrip("s") + "s?"), body)]
