"""The tools that write. The model is shown their docstrings and the descriptions of their parameters."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Annotated, Any

from pydantic import Field

from memlint.agent.mcp.replies import listing
from memlint.errors import MemlintError
from memlint.memory.draft import Draft
from memlint.memory.workspace import Workspace
from memlint.notes.fields import TYPES, canonical_key, canonical_value
from memlint.notes.shapes import PARTS
from memlint.render.changes import result_data
from memlint.write.change import Outcome, perform
from memlint.write.writing import add_note, update_note, verify_note

_MAX_VERIFIED = 50
_PARTS = "; ".join(f"{kind}: {', '.join(parts)}" for kind, parts in PARTS.items())
_FIELDS = (
    "Frontmatter, such as paths (a list of globs of the code that it governs), tags (a list), expires (YYYY-MM-DD), "
    "status (active, open, resolved or superseded), source, or private (true keeps it from a team)."
)


def add(
    workspace: Workspace,
    type: Annotated[str, Field(description=f"One of {', '.join(TYPES)}; or a type of this repository's own.")],
    description: Annotated[str, Field(description="The fact in one line. It decides whether the note gets read.")],
    body: Annotated[str, Field(description="Markdown, without frontmatter.")] = "",
    name: Annotated[str, Field(description="What links call it. By default it comes from the description.")] = "",
    parts: Annotated[dict[str, str] | None, Field(description=f"Text for each label of its type. {_PARTS}.")] = None,
    fields: Annotated[dict[str, Any] | None, Field(description=_FIELDS)] = None,
    common: Annotated[bool, Field(description="Share it with every project. Only if the user asks.")] = False,
) -> str:
    """Save one fact as a new note, with its index line.

    A duplicate or a secret is refused, and "yesterday" becomes a date. For a handoff, give `fields` the status `open`
    and the tag `handoff`.
    """
    extra = _canonical(fields)
    return _save(
        workspace,
        lambda draft: add_note(
            draft, type, description, body, name=name or None, parts=parts, fields=extra, common=common
        ),
    )


def update(
    workspace: Workspace,
    note: Annotated[str, Field(description="Its path or name.")],
    body: Annotated[str, Field(description="Replaces all its text below the frontmatter. Read it first.")] = "",
    append: Annotated[str, Field(description="Goes after its text.")] = "",
    description: Annotated[str, Field(description="Replaces its description, in the index too.")] = "",
    fields: Annotated[dict[str, Any] | None, Field(description=f"{_FIELDS} Null removes one.")] = None,
) -> str:
    """Change a note, with the checks of add. What you leave out stays as it is."""
    if not (body or append or description or fields):
        raise MemlintError("there is nothing to change. Give `body`, `append`, `description` or `fields`.")
    return _save(
        workspace,
        lambda draft: update_note(
            draft, note, body=body or None, append=append, description=description or None, fields=_canonical(fields)
        ),
    )


def verify(
    workspace: Workspace,
    notes: Annotated[list[str], Field(min_length=1, max_length=_MAX_VERIFIED, description="Their paths or names.")],
    expires: Annotated[date | None, Field(description="Also set the last day on which they hold.")] = None,
) -> str:
    """Record that notes still hold today. Only for those that you checked against the code, or with the user."""
    return _save(workspace, lambda draft: [verify_note(draft, note, expires) for note in notes])


def _canonical(fields: Mapping[str, Any] | None) -> dict[str, Any]:
    named = {canonical_key(key): value for key, value in (fields or {}).items()}
    return {key: None if value == "" else canonical_value(key, value) for key, value in named.items()}


def _save(workspace: Workspace, verb: Callable[[Draft], Outcome | Sequence[Outcome]]) -> str:
    return listing(result_data(perform(workspace, verb)), "changes", "All were saved. check lists their findings.")
