"""A file as it can be shared while notes that it points at are held back."""

import posixpath
import re
from collections.abc import Set

from memlint.git.diff import hunks
from memlint.memory.index_file import without_lines
from memlint.memory.memory import Memory
from memlint.memory.merge.files import merge_file
from memlint.memory.merge.lines import join_lines, split_lines
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits, line_span
from memlint.notes.entries import entries
from memlint.notes.limits import Unreadable
from memlint.notes.links import likely_target, links
from memlint.storage.layout import Role


def pointed_at(memory: Memory, source: str, held: set[str]) -> set[str]:
    """Return the held notes that a file links to, or names."""
    linked, named = {edge.target for edge in memory.graph.edges(source)}, memory.references[source].mentions
    return {path for path in held if path in linked or posixpath.basename(path) in named}


def with_old_entries(memory: Memory, index: str, old: bytes, new: bytes, held: Set[str]) -> bytes:
    """Return an index with the entries of held notes as they were, since a new one may repeat what its note says."""

    def without_held(data: bytes) -> bytes:
        try:
            document = Document(index, data)
            listed = [(entry.span, entry.links[0]) for entry in entries(document)]
        except Unreadable:
            return data
        spans = [
            span for span, link in listed if held & {memory.graph.resolve(index, link), likely_target(index, link)}
        ]
        return apply_edits(data, [without_lines(document, span) for span in spans])

    return merge_file(index, Role.INDEX, without_held(old), without_held(new), old).ours


def without_new_links(memory: Memory, source: str, old: bytes, new: bytes, held: set[str]) -> bytes:
    """Return a file with each changed passage that points at a held note undone.

    In an index, each added line is a passage.
    """
    document = Document(source, new)
    names = "|".join(re.escape(posixpath.basename(path)) for path in held)
    starts = [link.start for link in links(document) if memory.graph.resolve(source, link) in held]
    starts += [mention.start() for mention in re.finditer(rf"(?<![\w.-])(?:{names})", document.text)]
    before = split_lines(old.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
    after, edits = split_lines(document.text), []
    for hunk in hunks(before, after) if starts else ():
        start = len(join_lines(after[: hunk.at]))
        end = min(start + len(join_lines(hunk.lines)), len(document.text))
        inside = [line_span(document.text, link) for link in starts if start <= link < end]
        if hunk.start == hunk.end and memory.places[source].role == Role.INDEX:
            edits += [Edit(line.start, min(line.end + 1, end), "") for line in inside]
        elif inside:
            edits.append(Edit(start, end, join_lines(before[hunk.start : hunk.end])))
    return apply_edits(new, edits)
