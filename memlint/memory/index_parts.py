"""Making room in an index, by moving entries to sub-indexes that it links to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from memlint.hosts.loading import INDEX_UNITS, measure
from memlint.memory.draft import Draft
from memlint.memory.index_file import Entry, entries, entry_line, size_after, table_head, with_children, without_lines
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.edits import Edit, Span, apply_edits, blank
from memlint.notes.links import LINK
from memlint.notes.outline import sections
from memlint.notes.text import plural
from memlint.notes.words import slugify
from memlint.storage.layout import HOST_INDEX, Role

_TARGET = 0.7  # of the cap, which leaves room for some weeks of notes
_STAY_LONGEST = ("user", "feedback")  # they steer every session, so they are the last to go
_ENTRIES_IN_A_PART = 160
_FULLEST = 0.97  # text that is no entry stays as long as it can


class Part(NamedTuple):
    """Entries that move to one sub-index."""

    title: str
    entries: list[Entry]  # each with the lines under it


def plan_split(memory: Memory, index: str) -> list[Part]:
    """Return the fewest entries that bring an index down to its target, or as near as it can get.

    Older ones go first.
    """
    document = memory.document(index)
    queue = [(title, entry) for title, group in _groups(memory, document) for entry in group]

    def is_enough(count: int) -> bool:
        parts = _parts(queue[:count])
        return size_after(document, _edits(document, parts, _stems(index, parts))).fullness <= _TARGET

    return _parts(queue[: bisect_left(range(len(queue)), True, key=is_enough)])


def fit_indexes(draft: Draft) -> list[str]:
    """Split each index that the draft would take past its cap, or further past it. Return the new sub-indexes."""
    parts = []
    for index, write in draft.writes().items():
        if write.new and index.endswith(HOST_INDEX) and index in draft.memory.host.capped_indexes:
            size, earlier = draft.memory.host.files[index], draft.base.host.files.get(index)
            if size.cut is not None and (earlier is None or size.lines > earlier.lines or size.units > earlier.units):
                parts += split_index(draft, index)
    return parts


def split_index(draft: Draft, index: str) -> list[str]:
    """Make room in an index, and return the new sub-indexes."""
    parts = _move_entries(draft, index)
    return parts + (_move_end(draft, index) if measure(draft.document(index)).cut else [])


def _move_entries(draft: Draft, index: str) -> list[str]:
    """Move entries to new sub-indexes, word for word, and return those."""
    document, parts = draft.document(index), plan_split(draft.memory, index)
    newline, paths = "\r\n" if b"\r\n" in document.data else "\n", []
    for part, stem in zip(parts, _stems(index, parts), strict=True):
        head = table_head(document, part.entries[0])
        lines = [f"# {part.title}", "", *head, *(document.text[slice(*entry.span)] for entry in part.entries), ""]
        paths.append(draft.free_path(stem))
        draft.write(paths[-1], "\n".join(lines).replace("\n", newline).encode())
    draft.edit(index, _edits(document, parts, [path[:-3] for path in paths]))
    return paths


def _move_end(draft: Draft, index: str) -> list[str]:
    """Move the end of an index that is too long even without its entries. The host wouldn't have loaded it."""
    document, path = draft.document(index), draft.free_path(f"{index[:-3]}-more")
    text, pointer = document.text, entry_line(document, None, path, "More", "what doesn't fit here")
    outside_blocks = blank(text, [Span(0, document.header.body), *document.markdown.find("block", "html-block")])
    ends = [line.end() + 1 for line in re.finditer(r"(?m)^[^#\n]*\w.*$(?=\n+\S)", outside_blocks)]
    edits = [Edit(end, len(text), f"{pointer}\n") for end in ends]
    if not (fitting := bisect_right(edits, _FULLEST, key=lambda edit: size_after(document, [edit]).fullness)):
        return []
    draft.write(path, apply_edits(document.data, [Edit(0, ends[fitting - 1], "")]))
    draft.edit(index, [edits[fitting - 1]])
    return [path]


def _groups(memory: Memory, index: Document) -> list[tuple[str, list[Entry]]]:
    """Return the entries by heading, or by type if the index has no headings, in the order in which they should go."""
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
    """Yield each outermost entry that means the same in a file beside this one, and the type of its note."""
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
        if not (
            text[0].isspace() or needs_index or (target in memory.places and memory.places[target].role == Role.INDEX)
        ):
            yield Entry(Span(*span), entry.links), memory.notes[target].type if target in memory.notes else ""


def _parts(queue: list[tuple[str, Entry]]) -> list[Part]:
    """Cut the entries into sub-indexes no larger than an index may be, so that the agent can read each whole."""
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
    """Return the edits that put a line that points to its sub-index in place of each part."""
    edits = []
    for (title, (first, *rest)), stem in zip(parts, stems, strict=True):
        hook = f"{plural(len(rest) + 1, 'more entry')}; read them when this subject comes up"
        edits.append(Edit(*first.span, entry_line(index, first, f"{stem}.md", title, hook)))
        edits += [without_lines(index, entry.span) for entry in rest]
    return edits
