"""Writing frontmatter: one value at a time, so that comments, order and quoting stay."""

from collections.abc import Mapping
from typing import Any

import frontmatter

from memlint.errors import Refused
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits, line_span
from memlint.notes.fields import Fields
from memlint.notes.header import HANDLER, TOP_LEVEL
from memlint.notes.yaml_values import yaml_value


def new_note(fields: dict[str, Any], body: str) -> bytes:
    """Return a whole new file."""
    post = frontmatter.Post(body.strip("\n"), HANDLER)
    post.metadata.update(fields)
    return f"{frontmatter.dumps(post)}\n".encode()


def with_fields(document: Document, fields: Mapping[str, Any]) -> bytes:
    """Return the file with these fields set or, for None, removed."""
    for key, value in fields.items():
        edits = _remove_field(document, key) if value is None else [set_field(document, key, value)]
        edited = Document(document.path, apply_edits(document.data, edits))
        if edited.header.problems or _other_fields(edited, key) != _other_fields(document, key):
            raise _unusual(document, key)
        document = edited
    return document.data


def _other_fields(document: Document, key: str) -> Fields:
    return {other: value for other, value in document.header.fields.items() if other not in (key, "metadata")}


def _unusual(document: Document, key: str) -> Refused:
    return Refused(
        f"{document.path}: `{key}` can't be changed without harm to the rest of the frontmatter, so the file was left "
        "untouched. Write each field as `key: value`, on a line of its own."
    )


def require_valid(document: Document) -> None:
    if problems := document.header.problems:
        line = document.position(problems[0].span.start)[0]
        raise Refused(
            f"{document.path}:{line}: the frontmatter is not valid, so the file was left untouched. "
            "Mend it first; `memlint check --fix` may be able to."
        )


def set_field(document: Document, key: str, value: Any) -> Edit:
    """Return the edit that sets a field where it stands, or adds it."""
    require_valid(document)
    header, text = document.header, document.text
    if header.block is None:
        return Edit(0, 0, new_note({key: value}, "").decode() + "\n")
    if place := header.place(key):
        if not (colon := text.find(":", place.start, place.value + 1) + 1):
            raise _unusual(document, key)
        end = place.start + len(text[place.start : place.end].rstrip())
        same_line = place.value < end and "\n" not in text[colon : place.value]
        start = place.value if same_line else colon
        return Edit(start, max(start, end), ("" if same_line else " ") + yaml_value(value))
    entry = f"{yaml_value(key)}: {yaml_value(value)}"
    metadata = header.places.get(("metadata",))
    margin = " " * min((document.position(field.start)[1] - 1 for field in header.places.values()), default=0)
    if key in TOP_LEVEL or (metadata and not isinstance(header.raw["metadata"], dict)):
        return Edit(header.block.end, header.block.end, f"{margin}{entry}\n")
    if metadata is None:
        return Edit(header.block.end, header.block.end, f"{margin}metadata:\n{margin}  {entry}\n")
    if text[metadata.value] == "{":
        return Edit(metadata.value + 1, metadata.value + 1, entry + (", " if header.raw["metadata"] else ""))
    indent = text[line_span(text, metadata.value).start : metadata.value]
    end = line_span(text, metadata.end - 1).end
    return Edit(end, end, f"\n{indent}{entry}")


def _remove_field(document: Document, key: str) -> list[Edit]:
    require_valid(document)
    header, text = document.header, document.text
    is_only_child = isinstance(nested := header.raw.get("metadata"), dict) and list(nested) == [key]
    edits = []
    for keys in ((key,), ("metadata",) if is_only_child else ("metadata", key)):
        if place := header.places.get(keys):
            start, end = line_span(text, place.start).start, line_span(text, place.end - 1).end
            # Within braces, the line holds other fields too.
            edits.append(
                set_field(document, key, None) if text[start : place.start].strip() else Edit(start, end + 1, "")
            )
    return edits
