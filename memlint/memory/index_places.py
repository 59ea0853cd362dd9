"""Where a new entry belongs in an index."""

import posixpath
import re
from bisect import bisect_left
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.entries import Entry, entries
from memlint.notes.links import likely_target
from memlint.notes.outline import Section, sections
from memlint.notes.terms import terms
from memlint.storage.facts import Note
from memlint.storage.layout import stem_of

_RETIRED = (
    r"(?i)\b(?:obsolete|archived?|deprecated|outdated|old|stale|retired|superseded|abandoned|rejected|"
    r"done|completed|resolved|closed|historical)\b"
)
_FOR_ANY_NOTE = (
    r"(?i)\W*(?:(?:all|other|more|general|memory|topic|misc(?:ellaneous)?|index|contents|notes|memories|pages|files|"
    r"entries|topics|uncategori[sz]ed)\W*)+"
)
_NEW_HEADING = "Notes"

Kind = tuple[str, str]  # a note's folder and type


class Insertion(NamedTuple):
    """After the `model`, unless under a new `heading`. With neither, at the `end` of a section that lists nothing."""

    model: Entry | None  # the entry whose format to follow
    heading: str = ""
    end: int = 0
    joins_kin: bool = False  # the model lists a note of the same kind

    @property
    def starts_a_list(self) -> bool:
        return bool(self.heading or not self.model)


class _Part(NamedTuple):
    """What stands under one heading, down to the next of any rank."""

    title: str  # with those of the headings above it; "" for the index's own
    entries: list[Entry]
    end: int
    is_blank: bool  # it holds no text, or only the head of a table


class IndexPlaces:
    def __init__(self, memory: Memory, index: Document) -> None:
        self._memory = memory
        self._index = index
        self._outline, self._listed = sections(index), sorted(entries(index))
        parts = [part for part in _parts(index, self._outline, self._listed) if not re.search(_RETIRED, part.title)]
        usable = [part for part in parts if part.entries or (part.is_blank and part.title)]
        self._parts = usable or parts[: len(parts) == 1]
        self._named = [set(terms(part.title)) for part in self._parts]
        self._kin: dict[Kind | None, dict[int, list[Entry]]] = {}  # by the number of their part
        for number, part in enumerate(self._parts):
            for entry in part.entries:
                self._kin.setdefault(self._kind_listed_by(entry), {}).setdefault(number, []).append(entry)

    def insertion_for(self, path: str, note: Note) -> Insertion:
        """Return the place under the heading that fits a note best. If none does, it gets one that fits any."""
        kin, listed = self._kin.get(kind_of(path, note), {}), self._listed
        folders = posixpath.dirname(path).removeprefix(posixpath.dirname(self._index.path))
        kind = set(terms(f"{note.type} {folders}"))
        subject = set(terms(" ".join([stem_of(path), note.name, note.title, note.description, *note.listed("tags")])))

        def fit(number: int) -> tuple[int, ...]:
            part, named = self._parts[number], self._named[number]
            is_for_any = not part.title or re.fullmatch(_FOR_ANY_NOTE, part.title)
            holds_its_kind = len(kin) == 1 and number in kin and (len(kin[number]) > 1 or bool(kind))
            on_its_subject = 0 if is_for_any else len(named & (subject - kind))
            return bool(named & kind), holds_its_kind, on_its_subject, bool(is_for_any and (part.entries or not listed))

        best = max(reversed(range(len(self._parts))), key=fit, default=None)
        if best is not None and any(fit(best)):
            part = self._parts[best]
            return Insertion(next(reversed(kin.get(best, part.entries)), None), end=part.end, joins_kin=best in kin)
        level = min((section.level for section in self._outline[1:] or self._outline), default=2)
        return Insertion(next(reversed(listed), None), f"{'#' * max(level, 2)} {_NEW_HEADING}")

    def _kind_listed_by(self, entry: Entry) -> Kind | None:
        notes, source = self._memory.notes, self._index.path
        target = likely_target(source, entry.links[0])
        if target not in notes:
            target = self._memory.graph.resolve(source, entry.links[0]) or ""
        return kind_of(target, notes[target]) if target in notes and not notes[target].is_listing else None


def kind_of(path: str, note: Note) -> Kind:
    return posixpath.dirname(path), note.type


def _parts(index: Document, outline: list[Section], listed: list[Entry]) -> list[_Part]:
    around: list[Section] = []  # the sections that are open

    def title(section: Section) -> str:
        around[:] = [*(other for other in around if section.start < other.end), section]
        return " ".join(other.title for other in around if other.level > 1 or other is not outline[0])

    def part(name: str, start: int, end: int) -> _Part:
        is_blank = not re.search(r"(?m)^[^|\s]", index.text[start:end])
        return _Part(name, listed[bisect_left(starts, start) : bisect_left(starts, end)], end, is_blank)

    starts = [entry.span.start for entry in listed]
    first, *ends = [*(section.start for section in outline), len(index.text)]
    opening = part("", index.header.body, first)
    headed = [part(title(section), section.body, end) for section, end in zip(outline, ends, strict=True)]
    return [opening, *headed] if opening.entries or not headed else headed
