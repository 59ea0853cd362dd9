"""Making room in an index, by moving entries to sub-indexes that it links to."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from memlint.errors import Refused
from memlint.hosts.loading import INDEX_UNITS, measure
from memlint.memory.draft import Draft
from memlint.memory.index_file import Entry, entries, entry_line, size_after, table_head, with_children, without_lines
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.edits import Edit, Span
from memlint.notes.links import LINK
from memlint.notes.outline import sections
from memlint.notes.text import plural
from memlint.notes.words import slugify
from memlint.storage.layout import INDEX

_TARGET = 0.7  # of the cap, which leaves room for some weeks of notes
_STAY_LONGEST = ("user", "feedback")  # they steer every session, so they are the last to go
_ENTRIES_IN_A_PART = 160


class Part(NamedTuple):
    """Entries that move to one sub-index."""

    title: str
    entries: list[Entry]  # each with the lines under it


def plan_split(memory: Memory, index: str) -> list[Part]:
    """The fewest entries that bring an index down to its target, or as near as it can get. Older ones go first."""
    document = memory.document(index)
    queue = [(title, entry) for title, group in _groups(memory, document) for entry in group]

    def is_enough(count: int) -> bool:
        parts = _parts(queue[:count])
        return size_after(document, _edits(document, parts, _stems(index, parts))).fullness <= _TARGET

    return _parts(queue[: bisect_left(range(len(queue)), True, key=is_enough)])


def split_index(draft: Draft, index: str) -> list[str]:
    """Returns the new sub-indexes. Every entry keeps its words."""
    document, parts = draft.document(index), plan_split(draft.memory, index)
    newline, paths = "\r\n" if b"\r\n" in document.data else "\n", []
    for part, stem in zip(parts, _stems(index, parts), strict=True):
        head = table_head(document, part.entries[0])
        lines = [f"# {part.title}", "", *head, *(document.text[slice(*entry.span)] for entry in part.entries), ""]
        paths.append(draft.free_path(stem))
        draft.write(paths[-1], "\n".join(lines).replace("\n", newline).encode())
    draft.edit(index, _edits(document, parts, [path[:-3] for path in paths]))
    return paths


def keep_within_caps(draft: Draft) -> None:
    """Split an index that a change would take past its cap, as a longer name or description can."""
    host, changed = draft.base.host, {draft.label(write.location) for write in draft.writes() if write.new}
    for index in changed.intersection(host.capped_indexes):
        if host.files[index].cut is None and measure(draft.document(index)).cut:
            split_index(draft, index)
            if measure(draft.document(index)).cut:
                raise Refused(f"this would take {index} past the host's limit. Shorten it first.")


def _groups(memory: Memory, index: Document) -> list[tuple[str, list[Entry]]]:
    """By heading where the index has several, and otherwise by type; in the order in which they should go."""
    movable, headings = list(_movable(memory, index)), sections(index)
    starts = [heading.start for heading in headings]
    by_heading = len({bisect_left(starts, entry.span.start) for entry, _ in movable}) > 1
    groups: dict[tuple[bool, str, str], list[Entry]] = {}
    for entry, kind in movable:
        above = bisect_left(starts, entry.span.start) if by_heading else 0
        title = headings[above - 1].title if above else f"{kind or 'other'} notes".capitalize()
        groups.setdefault((kind in _STAY_LONGEST, title, "".join(table_head(index, entry))), []).append(entry)
    ordered = sorted(groups, key=lambda key: (key[0], -len(groups[key])))
    return [(key[1], groups[key]) for key in ordered if len(groups[key]) > 1]


def _movable(memory: Memory, index: Document) -> Iterator[tuple[Entry, str]]:
    """Each outermost entry that means the same in a file beside this one, and the type of its note."""
    done = 0
    for entry in entries(index):
        if entry.span.start < done:
            continue
        start, done = span = with_children(index, entry)
        text, target = index.text[start:done], memory.graph.resolve(index.path, entry.links[0]) or ""
        # An anchor, a footnote and a reference-style link all need the rest of this file.
        needs_index = re.search(r"\]\(#|\[\^", text) or any(
            k.kind == LINK and index.text[k.end - 1] == "]" for k in entry.links
        )
        if not (text[0].isspace() or needs_index or (target in memory.places and memory.places[target].role == INDEX)):
            yield Entry(Span(*span), entry.links), memory.notes[target].type if target in memory.notes else ""


def _parts(queue: list[tuple[str, Entry]]) -> list[Part]:
    """A sub-index is no larger than an index may be, so that the agent can read it whole."""
    parts: list[Part] = []
    size = 0
    for title, entry in queue:
        size += entry.span.end - entry.span.start
        is_next = parts and parts[-1].title == title and parts[-1].entries[-1].span.end < entry.span.start
        if not is_next or len(parts[-1].entries) == _ENTRIES_IN_A_PART or size > _TARGET * INDEX_UNITS:
            parts.append(Part(title, []))
            size = entry.span.end - entry.span.start
        parts[-1].entries.append(entry)
    return parts


def _stems(index: str, parts: list[Part]) -> list[str]:
    return [f"{index[:-3]}-{slugify(part.title, 30) or 'more'}" for part in parts]


def _edits(index: Document, parts: list[Part], stems: list[str]) -> list[Edit]:
    """A line that points to its sub-index takes the place of each part."""
    edits = []
    for (title, (first, *rest)), stem in zip(parts, stems, strict=True):
        hook = f"{plural(len(rest) + 1, 'more entry')}; read them when this subject comes up"
        edits.append(Edit(*first.span, entry_line(index, first, f"{stem}.md", title, hook)))
        edits += [without_lines(index, entry.span) for entry in rest]
    return edits
