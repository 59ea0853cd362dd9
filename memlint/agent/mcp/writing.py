"""The tools that write. The model is shown their docstrings and the descriptions of their parameters."""

from datetime import date
from typing import Annotated, Any

from pydantic import Field

import memlint
from memlint.agent.mcp.replies import listing
from memlint.errors import MemlintError
from memlint.memory.view import View
from memlint.notes.fields import TYPES
from memlint.notes.shapes import PARTS
from memlint.render.changes import result_data
from memlint.write.change import WriteResult

_MAX_VERIFIED = 50
_PARTS = "; ".join(f"{kind}: {', '.join(parts)}" for kind, parts in PARTS.items())
_FIELDS = (
    "Frontmatter, such as paths (a list of globs of the code that it governs), tags (a list), expires (YYYY-MM-DD), "
    "status (active, open, resolved or superseded), source, or private (true keeps it from a team)."
)


def add(
    view: View,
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
    return _told(
        memlint.add(type, description, body, name=name or None, parts=parts, fields=fields, common=common, project=view)
    )


def update(
    view: View,
    note: Annotated[str, Field(description="Its path or name.")],
    body: Annotated[str, Field(description="Replaces all its text below the frontmatter. Read it first.")] = "",
    append: Annotated[str, Field(description="Goes after its text.")] = "",
    description: Annotated[str, Field(description="Replaces its description, in the index too.")] = "",
    fields: Annotated[dict[str, Any] | None, Field(description=f"{_FIELDS} Null removes one.")] = None,
) -> str:
    """Change a note, with the checks of add. What you leave out stays as it is."""
    if not (body or append or description or fields):
        raise MemlintError("there is nothing to change. Give `body`, `append`, `description` or `fields`.")
    return _told(
        memlint.update(
            note, body=body or None, append=append, description=description or None, fields=fields, project=view
        )
    )


def verify(
    view: View,
    notes: Annotated[list[str], Field(min_length=1, max_length=_MAX_VERIFIED, description="Their paths or names.")],
    expires: Annotated[date | None, Field(description="Also set the last day on which they hold.")] = None,
) -> str:
    """Record that notes still hold today. Only for those that you checked against the code, or with the user."""
    return _told(memlint.verify(*notes, expires=expires, project=view))


def _told(result: WriteResult) -> str:
    return listing(result_data(result), "changes", "All were saved. check lists their findings.")
