"""The parts that each type of note calls for."""

import re
from collections.abc import Mapping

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
    """Return the parts that have neither a heading nor a label, such as `**Why:**`, with text after it."""
    found = r"(?im)^#+ .*\b{0}|(?:^[-* ]*|\*\*){0}\b[^:\n]{{0,40}}(?::\**|\*\*:?)\s*+(?!\*\*\w[\w ]*:)[^\s*]"
    return [part for part in parts if not re.search(found.format(part.rstrip("s") + "s?"), body)]


def with_parts(body: str, kind: str, parts: Mapping[str, str]) -> str:
    """Return the body, and then each part under its label, in the order that the type gives them."""
    known = {part.lower(): part for part in PARTS.get(kind, ())}
    given = {known.get(label.lower(), label): text.strip() for label, text in parts.items()}
    labels = dict.fromkeys([*known.values(), *given])
    paragraphs = [body, *(f"**{label}:** {given[label]}" for label in labels if given.get(label))]
    return "\n\n".join(filter(None, paragraphs))
