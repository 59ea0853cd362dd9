"""Making room in an index, by moving entries to sub-indexes that it links to."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memlint.hosts.loading import INDEX_UNITS, measure
from memlint.memory.draft import Draft
from memlint.memory.index_file import entry_line, size_after, table_head, with_children, without_lines
from memlint.memory.lifecycle import authority
from memlint.memory.memory import Memory
from memlint.memory.use import uses_by_path
from memlint.notes.document import Document
from memlint.notes.edits import Edit, Span, apply_edits, blank, line_ending
from memlint.notes.entries import Entry, entries
from memlint.notes.links import LINK
from memlint.notes.outline import Section, sections
from memlint.notes.text import plural
from memlint.notes.words import slugify
from memlint.storage.facts import Note
from memlint.storage.layout import HOST_INDEX, Role

_TARGET = 0.7  # of the cap, which leaves room for some weeks of notes
_ENTRIES_IN_A_PART = 160
_FULLEST = 0.97  # text that is no entry stays as long as it can
_RULE_WORDS = r"(?i)\b(?:feedback|rules?|preferences?|user|corrections?|working style|how (?:i|we|to) work)(?![a-z])"
_SMALL_SECTION = 2  # entries


class Part(NamedTuple):
    """Entries that move to one sub-index."""

    title: str
    entries: list[Entry]  # each with the lines under it


def plan_split(memory: Memory, index: str) -> list[Part]:
    """Return the fewest entries that bring an index down to its target, or as near as it can get.

    Those that the agent never used go first, and older before newer. What the user said of how to work steers every
    session, so it goes only to get under the cap.
    """
    document = memory.document(index)
    others, rules = (
        [(title, entry) for title, group in groups for entry in group] for groups in _groups(memory, document)
    )
    used = {entry.span.start for _, entry in others if _target(memory, index, entry) in uses_by_path(memory)}
    queue = sorted(others, key=lambda queued: queued[1].span.start in used) + rules

    def fullness(count: int) -> float:
        parts = _parts(queue[:count])
        return size_after(document, _edits(document, parts, _stems(index, parts))).fullness

    count = bisect_left(range(len(others)), True, key=lambda count: fullness(count) <= _TARGET)
    if rules and fullness(count) > 1:
        count = bisect_left(range(len(queue)), True, count, key=lambda count: fullness(count) <= _FULLEST)
    return _parts(queue[:count])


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
    newline, paths = line_ending(document.data), []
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


def _groups(memory: Memory, index: Document) -> tuple[list[Part], list[Part]]:
    """Return the entries by heading or else by type, the largest group first: those of other notes, and of rules."""
    movable, headings = list(_movable(memory, index)), sections(index)
    starts = [heading.start for heading in headings]
    under = defaultdict(list)
    for entry, note in movable:
        under[bisect_left(starts, entry.span.start)].append((entry, note))
    groups: dict[tuple[bool, str, str], list[Entry]] = defaultdict(list)
    linked = {edge.link.anchor.lower() for edge in memory.graph.anchored() if edge.target == index.path}
    for above, listed in under.items():
        heading = headings[above - 1] if above and len(under) > 1 else None
        are_rules = [_is_rule(note, entry.links[0].target, heading.title if heading else "") for entry, note in listed]
        if (
            heading
            and len(listed) <= _SMALL_SECTION
            and not any(are_rules)
            and heading.anchor not in linked
            and (whole := _as_one(index, heading, [entry for entry, _ in listed]))
        ):
            groups[False, "Other topics", ""].append(whole)
            continue
        for (entry, note), is_rule in zip(listed, are_rules, strict=True):
            kind = note.type if note and note.type else "other"
            title = heading.title if heading and len(listed) > 1 else f"{kind} notes".capitalize()
            groups[is_rule, title, "".join(table_head(index, entry))].append(entry)
    ordered = [key for key in sorted(groups, key=lambda key: -len(groups[key])) if len(groups[key]) > 1]
    others, rules = ([Part(key[1], groups[key]) for key in ordered if key[0] == is_rule] for is_rule in (False, True))
    return others, rules


def _is_rule(note: Note | None, target: str, heading: str) -> bool:
    """Return whether an entry says how to work: by its note's type or, if that has none, by its name or heading."""
    return authority(note) > 1 if note and note.type else bool(re.search(_RULE_WORDS, f"{target} {heading}"))


def _as_one(index: Document, section: Section, listed: list[Entry]) -> Entry | None:
    """Return a section that has nothing but these entries as one entry, so that its heading moves with them."""
    rest = blank(
        index.text[section.body : section.end],
        [Span(e.span.start - section.body, e.span.end - section.body) for e in listed],
    )
    is_bare = section.level > 1 and not rest.strip()
    return Entry(Span(section.start, max(listed[-1].span.end, section.end - 1)), listed[0].links) if is_bare else None


def _movable(memory: Memory, index: Document) -> Iterator[tuple[Entry, Note | None]]:
    """Yield each outermost entry that means the same in a file beside this one, and its note."""
    done = 0
    for entry in entries(index):
        if entry.span.start < done:
            continue
        start, done = span = with_children(index, entry)
        text, target = index.text[start:done], _target(memory, index.path, entry)
        # An anchor, a footnote and a reference-style link all need the rest of this file.
        needs_index = re.search(r"\]\(#|\[\^", text) or any(
            k.kind == LINK and index.text[k.end - 1] == "]" for k in entry.links
        )
        if not (
            text[0].isspace() or needs_index or (target in memory.places and memory.places[target].role == Role.INDEX)
        ):
            yield Entry(Span(*span), entry.links), memory.notes.get(target)


def _target(memory: Memory, index: str, entry: Entry) -> str:
    return memory.graph.resolve(index, entry.links[0]) or ""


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
        if heading := re.match("#+ ", index.text[slice(*first.span)]):
            pointer = f"{heading[0]}{title}\n{entry_line(index, None, f'{stem}.md', title, hook)}\n"
        else:
            pointer = entry_line(index, first, f"{stem}.md", title, hook)
        edits.append(Edit(*first.span, pointer))
        edits += [without_lines(index, entry.span) for entry in rest]
    return edits
