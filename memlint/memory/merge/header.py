"""Merging frontmatter by keys, whether they stand at the top level or under `metadata:`."""

import re
from textwrap import dedent, indent
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.memory.merge.lines import MergeResult, merge_value
from memlint.notes.document import Document
from memlint.notes.edits import line_span
from memlint.notes.fields import LIST_FIELDS, items_of, parse_day
from memlint.notes.yaml_values import yaml_value

_STAMPS = ("verified", HOST.files.edit_stamp, "updated", "last_updated", "date")  # of two, the later is right

_METADATA = "metadata"
_OPENING = ""  # the key of the fence, and of any comments before the first field


class _Field(NamedTuple):
    text: str  # its lines, and any comments after them, without the indent
    value: object
    nested: bool


def has_keys(document: Document) -> bool:
    """Return whether its frontmatter, if any, can be taken apart by keys, with each on lines of its own."""
    header = document.header
    keys = _keys(document)
    starts = [header.places[key].start for key in keys]
    return (
        all(problem.kind in ("unquoted", "cut", "wikilink") for problem in header.problems)
        and len({key[-1] for key in keys}) == len(keys)
        and not any(document.text[line_span(document.text, start).start : start].strip() for start in starts)
    )


def merge_header(base: Document, ours: Document, theirs: Document) -> MergeResult[str]:
    """Return the whole block, with its fences."""
    old, own, other = map(_fields, (base, ours, theirs))
    merged: MergeResult[dict[str, _Field]] = MergeResult({}, {})
    for key in own | other:
        settled = _merge_field(key, old.get(key), own.get(key), other.get(key))
        places = [side[key].nested for side in (old, own, other) if key in side]
        nested = merge_value(*places).ours if len(places) == 3 else places[-1]
        for fields, field in zip(merged, settled, strict=True):
            if field:
                fields[key] = field._replace(nested=nested)
    return MergeResult(_block(merged.ours), _block(merged.theirs))


def _keys(document: Document) -> list[tuple[str, ...]]:
    places = document.header.places
    metadata = places.get((_METADATA,))
    is_block = metadata and "\n" in document.text[metadata.start : metadata.value]
    keys = [key for key in places if len(key) == 1 or (is_block and len(key) == 2 and key[0] == _METADATA)]
    return sorted(keys, key=places.__getitem__)


def _fields(document: Document) -> dict[str, _Field]:
    header, text = document.header, document.text
    if header.block is None:
        return {}
    keys = _keys(document)
    starts = [*(line_span(text, header.places[key].start).start for key in keys), header.block.end]
    fields = {_OPENING: _Field(text[: starts[0]], None, False)}
    for key, start, end in zip(keys, starts, starts[1:], strict=False):
        is_parent = key == (_METADATA,) and any(len(other) == 2 for other in keys)
        value = None if is_parent else header.fields.get(key[-1], header.raw.get(key[-1]))
        fields[key[-1]] = _Field(dedent(text[start:end]), value, len(key) == 2)
    return fields


def _merge_field(key: str, old: _Field | None, own: _Field | None, other: _Field | None) -> MergeResult[_Field | None]:
    # By value where the spelling clashes, since the host quotes and wraps values anew when it saves a note.
    for aspect in (lambda field: field.text, lambda field: [field.value]):
        before, ours, theirs = (field and aspect(field) for field in (old, own, other))
        if ours == before:
            return MergeResult(other, other)
        if theirs in (before, ours):
            return MergeResult(own, own)
    if own and other and (combined := _combine(key, old, own, other)):
        return MergeResult(combined, combined)
    return MergeResult(own, other)


def _combine(key: str, old: _Field | None, own: _Field, other: _Field) -> _Field | None:
    if key == HOST.files.session_stamp:
        return own
    if key in _STAMPS and parse_day(own.value) and parse_day(other.value):
        return max(own, other, key=lambda field: (parse_day(field.value), str(field.value)))
    if key in LIST_FIELDS:
        before, ours, theirs = (items_of(key, field and field.value) for field in (old, own, other))
        kept = [
            item for item in dict.fromkeys(ours + theirs) if item not in before or (item in ours and item in theirs)
        ]
        comments = re.findall(r"(?m)^#.*\n", own.text)
        return own._replace(text="".join([f"{own.text.partition(':')[0]}: {yaml_value(kept)}\n", *comments]))
    return None


def _block(fields: dict[str, _Field]) -> str:
    if not fields.keys() - {_OPENING}:
        return ""
    nested = indent("".join(field.text for field in fields.values() if field.nested), "  ")
    top = {_OPENING: "---\n"} | {key: field.text for key, field in fields.items() if not field.nested}
    if nested and _METADATA in fields and fields[_METADATA].value:
        # One side wrote `metadata: {...}` on a line, which takes no keys below it.
        top[_METADATA] += dedent(nested)
    elif nested:
        is_bare = _METADATA in fields and fields[_METADATA].value is None
        top[_METADATA] = (top[_METADATA] if is_bare else f"{_METADATA}:\n") + nested
    return "".join([*top.values(), "---\n"])
