"""Index lines that are kept in files of their own, such as `MEMORY+cache.md`.

A forge merges with plain git, to which two new lines at one place are a conflict. Two new files never are.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Set
from itertools import count

from memlint.memory.draft import Draft
from memlint.memory.index_file import table_head, with_children, with_own_lines, without_lines
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.edits import Edit, appended, apply_edits
from memlint.notes.entries import Entry, entries
from memlint.notes.outline import Section, sections
from memlint.storage.layout import Store


def with_lines_apart(memory: Memory, store: Store, new_notes: Set[str], earlier: Document | None) -> dict[str, bytes]:
    """Return a store's index without the lines of new notes, and a supplement for each; or nothing, if it has none.

    `earlier` is the index before those notes came.
    """
    index = memory.document(store.index_path or "")
    old_lines = set(earlier.text.split("\n")) if earlier else set()
    moving = defaultdict(list)
    for entry in entries(index):
        target = memory.graph.resolve(index.path, entry.links[0]) or ""
        if target in new_notes and index.text[slice(*entry.span)] not in old_lines:
            moving[target].append(entry._replace(span=with_own_lines(index, entry)))
    files = {}
    for target, own in moving.items():
        lines = [*_opening(index, own[0]), *(index.text[slice(*entry.span)] for entry in own), ""]
        files[_supplement_for(memory, store, target)] = "\n".join(lines).encode()
    rest = _edited(index, [without_lines(index, entry.span) for own in moving.values() for entry in own])
    rest = _edited(rest, _new_empty_sections(rest, old_lines))
    if earlier and rest.text.split() == earlier.text.split():
        rest = _edited(rest, [Edit(0, len(rest.text), earlier.text)])
    return files | {index.path: rest.data} if files else {}


def _supplement_for(memory: Memory, store: Store, note: str) -> str:
    """Return a path that no other note's supplement has, as that of a renamed one might."""
    stem = store.supplement_prefix + note.removeprefix(store.prefix).rpartition(".")[0].replace("/", "+")
    paths = (f"{stem}{f'-{number}' * (number > 1)}.md" for number in count(1))
    return next(path for path in paths if path not in memory.notes or note in _targets(memory, memory.document(path)))


def _edited(document: Document, edits: list[Edit]) -> Document:
    return Document(document.path, apply_edits(document.data, edits))


def fold_supplements(draft: Draft, paths: Collection[str]) -> None:
    """Move the lines of some supplements into their indexes, each under its heading, and remove the supplements."""
    memory = draft.memory
    for path in sorted(paths):
        supplement, index = draft.document(path), draft.document(memory.host.supplements[path])
        listed = entries(supplement)
        if listed and not _targets(memory, supplement) <= _targets(memory, index):
            draft.edit(index.path, [_insertion(index, supplement, listed[0])])
    draft.remove(paths)


def new_supplements(memory: Memory) -> list[str]:
    """Return the supplements that were never committed."""
    return [path for path in memory.host.supplements if path in memory.notes and path in memory.added]


def stray_supplements(memory: Memory) -> list[str]:
    """Return the new supplements whose notes have since been deleted."""
    return [path for path in new_supplements(memory) if not any(_targets(memory, memory.document(path)))]


def _targets(memory: Memory, listing: Document) -> set[str | None]:
    return {memory.graph.resolve(listing.path, entry.links[0]) for entry in entries(listing)}


def _section_of(outline: list[Section], entry: Entry) -> Section | None:
    """Return the heading above an entry, unless that is the file's title."""
    above = [section for section in outline if section.start < entry.span.start]
    return above[-1] if above and (above[-1].level > 1 or above[1:]) else None


def _opening(index: Document, entry: Entry) -> list[str]:
    section = _section_of(sections(index), entry)
    heading = [f"{'#' * max(section.level, 2)} {section.title}", ""] if section else []
    return [*heading, *table_head(index, entry)]


def _new_empty_sections(index: Document, old_lines: set[str]) -> list[Edit]:
    """Return the edits that remove the headings, and any table's head, that were made for lines which have gone."""
    emptied = (
        section
        for section in sections(index)
        if section.level > 1
        and index.text[section.start : section.body].strip() not in old_lines
        and re.fullmatch(r"\s*(?:\|.*\n[-:| \t]+\s*)?", index.text[section.body : section.end])
    )
    return [Edit(section.start, section.end, "") for section in emptied]


def _insertion(index: Document, supplement: Document, first: Entry) -> Edit:
    section = _section_of(sections(supplement), first)
    title, above = section and section.title, supplement.text[: first.span.start].split("\n")
    opening = "\n".join(_opening(supplement, first)).split("\n")
    prose = [line for line in above if line.strip() and line not in opening]
    lines = "\n".join([*prose, supplement.text[first.span.start :].rstrip()])
    outline = sections(index)
    alike = [entry for entry in entries(index) if ((own := _section_of(outline, entry)) and own.title) == title]
    if alike:
        end = with_children(index, alike[-1]).end
        return Edit(end, end, f"\n{lines}")
    if empty := next((own for own in outline if own.title == title), None):
        return appended(index.text[: empty.end], "\n".join([*table_head(supplement, first), lines]))
    return appended(index.text, supplement.text.strip())
