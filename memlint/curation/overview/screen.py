"""Keeping private notes and secrets out of other text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.curation.overview.private import Private, labels_of
from memlint.memory.graph import Edge, stem_of, without_type
from memlint.memory.index_file import Entry, entries, is_index, with_children
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.fields import TYPES
from memlint.notes.secrets import mask
from memlint.notes.words import STOP_WORDS, fold, words

WITHHELD = "[left out: it refers to something private]"
_OPENING = 8  # words of a description, which may be quoted cut short
# A name made only of these tells nothing, and would match all over. It counts in a link or a file name.
_GENERIC = STOP_WORDS.union(TYPES, "profile role preferences personal private memory note notes local claude".split())


class Screen:
    def __init__(self, memory: Memory, private: Private) -> None:
        self._memory = memory
        self.paths = private.paths
        self.commits = private.commits
        self._names = {without_type(fold(name)) for name in (*private.labels, *map(stem_of, private.paths))} - {""}
        self._phrases: dict[str, set[str]] = {}  # by first word
        for phrase in _phrases(memory, private):
            self._phrases.setdefault(phrase[0], set()).add(f" {' '.join(phrase)} ")
        self._withheld: dict[str, set[int]] = {}

    def tells(self, text: str) -> bool:
        """Whether the text names or describes a private note, in any letter case and with any separators."""
        found = words(text) if self._phrases else []
        joined = f" {' '.join(found)} "
        return any(phrase in joined for first in self._phrases.keys() & found for phrase in self._phrases[first])

    def clean(self, text: str) -> str:
        """The text with secrets masked, or nothing if it tells of a private note."""
        return "" if self.tells(text) else mask(text)

    def message(self, text: str) -> str:
        """One of memlint's own messages, without the sentences that tell of a private note."""
        return " ".join(filter(None, map(self.clean, re.split(r"(?<=\.) (?=[A-Z])", text))))

    def field(self, path: str, key: str, value: str) -> str:
        """A field's value, unless its lines are withheld. A title may come from the first heading."""
        if withheld := self.withheld(path):
            document = self._memory.document(path)
            place = document.header.place(key) or next(iter(document.markdown.find("heading")), None)
            if place and not withheld.isdisjoint(_lines(document, place.start, place.end - 1)):
                return ""
        return self.clean(value)

    def text(self, path: str) -> str:
        """A whole file, with each line at its own number."""
        text, withheld = mask(self._memory.document(path).text), self.withheld(path)
        if not withheld:
            return text
        return "\n".join(WITHHELD if number in withheld else line for number, line in enumerate(text.split("\n"), 1))

    def withheld(self, path: str) -> set[int]:
        """The numbers of a file's lines that link to a private note, or tell of one."""
        if path not in self._withheld:
            has_any = path in self._memory.notes and (self.paths or self._phrases)
            self._withheld[path] = set(self._find_lines(path)) if has_any else set()
        return self._withheld[path]

    def _find_lines(self, path: str) -> Iterator[int]:
        document = self._memory.document(path)
        spans = [(edge.link.start, edge.link.end) for edge in self._memory.graph.edges(path) if self._is_hidden(edge)]
        if self.tells(document.text):
            spans += self._telling_spans(document.text)
        if not spans:
            return
        # An entry describes its note in words of its own, and may run on for several lines.
        listed = entries(document)
        if is_index(self._memory, path):  # where a bare file name makes an entry too
            listed += [Entry(document.line_span(start), []) for start, _ in spans]
        blocks = [with_children(document, entry) for entry in listed]
        whole = [block for block in blocks if any(block.start <= start <= block.end for start, _ in spans)]
        for start, end in (*spans, *whole):
            yield from _lines(document, start, end)

    def _telling_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Lines that tell, and pairs of lines that do so only together, as wrapped text does."""
        previous = None
        for line in re.finditer(r".+", text):
            if self.tells(line[0]):
                yield line.span()
                previous = None
                continue
            if previous and self.tells(f"{previous[0]} {line[0]}"):
                yield previous.start(), line.end()
            previous = line

    def _is_hidden(self, edge: Edge) -> bool:
        if edge.target:
            return edge.target in self.paths
        return without_type(fold(edge.link.target.rpartition("/")[2].removesuffix(".md"))) in self._names


def _lines(document: Document, start: int, end: int) -> range:
    return range(document.position(start)[0], document.position(end)[0] + 1)


def _phrases(memory: Memory, private: Private) -> set[tuple[str, ...]]:
    """The words that would give a private note away. What a public note is also called gives nothing away."""

    def spellings(paths: set[str], labels: set[str]) -> set[tuple[str, ...]]:
        names = {tuple(words(label)) for label in (*labels, *map(stem_of, paths))}
        names |= {name[:_OPENING] for name in names}
        files = {tuple(words(spelling)) for path in paths for spelling in (path, path.rpartition("/")[2])}
        return files | {name for name in names if not _GENERIC.issuperset(name)}

    if not (hidden := spellings(private.paths, private.labels)):
        return hidden
    public = memory.notes.keys() - private.paths
    return hidden - spellings(public, {label for path in public for label in labels_of(memory.notes[path])})
