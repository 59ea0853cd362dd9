"""A file as the host loads it, and where the host cuts an index off."""

from typing import NamedTuple

from memlint.hosts import HOST
from memlint.hosts.agents import Loads, rule_reader
from memlint.notes.document import Document
from memlint.notes.edits import Span, line_ending
from memlint.notes.fields import Fields

INDEX_LINES = HOST.limits.index_lines
INDEX_UNITS = HOST.limits.index_units


class Size(NamedTuple):
    lines: int
    units: int
    cut: int | None  # the offset of the first line that an index would lose

    @property
    def fullness(self) -> float:
        """The share of the index cap that is used."""
        return max(self.lines / INDEX_LINES, self.units / INDEX_UNITS)


def loaded_spans(document: Document) -> list[Span]:
    """Return what is left of a file without its frontmatter and block comments."""
    edges = [document.header.body, *(edge for span in document.comments for edge in span), len(document.text)]
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def loaded_text(document: Document) -> str:
    return "".join(document.text[start:end] for start, end in loaded_spans(document)).strip()


def measure(document: Document) -> Size:
    """Return a file's size as the host counts it."""
    spans = loaded_spans(document)
    kept = "".join(document.text[start:end] for start, end in spans)
    line_end = len(line_ending(document.data))  # each CR counts
    lines = kept.strip().split("\n") if kept.strip() else []
    offset, units, cut = len(kept) - len(kept.lstrip()), -line_end, None
    for number, line in enumerate(lines, 1):
        units += line_end + len(line.encode("utf-16-le")) // 2
        if cut is None and (number > INDEX_LINES or units > INDEX_UNITS):
            cut = _offset_in_document(spans, offset)
        offset += len(line) + 1
    return Size(len(lines), max(units, 0), cut)


def _offset_in_document(spans: list[Span], offset: int) -> int:
    for start, end in spans:
        if offset < end - start:
            return start + offset
        offset -= end - start
    return spans[-1].end


def is_conditional(document: Document) -> bool:
    """Return whether a rule file waits for certain files, or to be asked for."""
    header, (_, rules) = document.header, rule_reader(document.path)
    is_read = not rules.is_yaml or all(p.kind == "cut" or p.key == "description" for p in header.problems)
    return rules.loads(as_written(document) if is_read else {}) != Loads.ALWAYS


def as_written(document: Document) -> Fields:
    """Return the fields that an agent finds in a rule file. It doesn't take `Paths` for `paths`, as memlint does."""
    header = document.header
    starts = {key: header.places[key,].start for key in header.raw if (key,) in header.places}
    return {key: header.raw[key] for key, start in starts.items() if document.text.startswith(key, start)}
