"""A note lacks the parts that its type calls for, or holds many facts.

A rule without its reason gets applied where it doesn't belong. Feedback, project and decision notes need Why and How
to apply; a pattern needs Problem, Solution and Why; a blocker needs Date, Symptom, Root cause, Fix and Prevention; a
session log needs Goal, Actions, Decisions and Learnings. `CLAUDE.md` needs Stack, Commands, Conventions, Architecture
and DO NOT, and a wiki page needs a source. The template turns this rule on.

Given, `memlint.toml`:

    rules.note-shape = "warning"

Bad, `memory/real-database.md`:

    ---
    type: feedback
    ---
    Don't mock the database in tests.

Good, `memory/real-database.md`:

    ---
    type: feedback
    ---
    Don't mock the database in tests.

    **Why:** A mocked test hid a broken migration.

    **How to apply:** Use the `postgres` fixture.

Fix: add the missing parts, or split the note.

Options: `max-sections`, the most headings that one fact may have besides its parts.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.notes.shapes import INSTRUCTION_PARTS, PARTS, missing_parts
from memlint.rules.base import Context, Fault, Rule, Severity
from memlint.storage.facts import is_listing
from memlint.storage.layout import MEMORY, WIKI, Role
from memlint.storage.tables import File

_SOURCE = r"(?im)^(?:#+ |\*\*)?(?:sources?|references?)\b|https?://|\]\([^)]*sources/"


class Options(NamedTuple):
    max_sections: int = 5


def check(file: File, context: Context) -> Iterator[Fault]:
    document, store = file.document, file.place.store
    path, fields = document.path, document.header.fields
    parts = INSTRUCTION_PARTS if path == HOST.files.instructions else PARTS.get(str(fields.get("type")), ())
    if store and is_listing(file):
        return
    if store and store.profile == WIKI:
        if not (fields.get("source") or fields.get("sources") or re.search(_SOURCE, document.body)):
            yield Fault(path, None, "The page names no source, so nobody can check it.", "Add `source:`.", "source")
        return
    if missing := [part for part in missing_parts(document.body, parts) if not fields.get(part.lower())]:
        labels = ", ".join(f"`## {part}`" if store is None else f"`**{part}:**`" for part in missing)
        message = f"{'The note' if store else path} lacks {', '.join(missing)}, which the agent needs to apply it well."
        yield Fault(path, None, message, f"Add {labels}.", "parts", amount=len(missing))
    sections = len(document.markdown.find("heading")) - len(parts)
    if store and store.profile == MEMORY and sections > context.config.options(RULE.name, Options(), path).max_sections:
        message = "The note has so many sections that one description can't bring each up when it matters."
        yield Fault(path, None, message, "Split it: one fact for each note.", "sections")


RULE = Rule(
    "note-shape",
    Severity.OFF,
    __doc__,
    check_note=check,
    roles=frozenset({Role.NOTE, Role.INSTRUCTIONS}),
    options=Options(),
)
