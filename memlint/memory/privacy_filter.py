"""Recognising a private note in other text: under any path and name that it has had, and in its index entry."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.hosts.agents import is_about_the_user
from memlint.memory.index_file import with_children, words_around
from memlint.memory.memory import Memory
from memlint.memory.privacy import (
    ignored_notes,
    imported_by,
    is_private_instructions,
    is_private_version,
    private_files,
    read_ignored,
)
from memlint.notes.document import Document
from memlint.notes.edits import Span
from memlint.notes.entries import Entry, entries
from memlint.notes.fields import TYPES
from memlint.notes.link_names import without_type
from memlint.notes.links import Link, links
from memlint.notes.words import STOP_WORDS, fold, words
from memlint.storage.facts import Note, read_note
from memlint.storage.layout import SCOPES, scope_of, scope_prefix, stem_of

WITHHELD = "[left out: it refers to something private]"
_OPENING = 8  # words of a description, which may be quoted cut short
_GENERIC = STOP_WORDS.union(
    TYPES,
    words(f"profile role preferences personal private memory note notes {HOST.files.private_instructions[:-3]}"),
    words("git tests testing workflow style code coding editor tools setup environment communication"),
)


class PrivacyFilter:
    """What is private in any of some memories."""

    def __init__(self, memories: Sequence[Memory]) -> None:
        self._memories = memories
        self.paths: set[str] = set()  # present and former, from their layer's root and whole
        self.commits: set[str] = set()  # those that touched one, and so may speak of it
        self._labels: set[str] = set()  # names, titles and descriptions; and the folders of other scopes
        for memory in memories:
            self._add(memory)
        self._names = {without_type(fold(name)) for name in (*self._labels, *map(stem_of, self.paths))} - {""}
        self._phrases: dict[str, set[str]] = {}  # by first word
        for phrase in self._find_phrases():
            self._phrases.setdefault(phrase[0], set()).add(f" {' '.join(phrase)} ")
        self._withheld_text = cache(self._find_withheld_text)

    def mentions_private(self, text: str) -> bool:
        """Return whether the text names or describes a private note, in any letter case and with any separators."""
        found = words(text) if self._phrases else []
        joined = f" {' '.join(found)} "
        return any(phrase in joined for first in self._phrases.keys() & found for phrase in self._phrases[first])

    def hides(self, path: str, excerpt: str) -> bool:
        """Return whether a piece of a file is private: it mentions a private note, or overlaps a line about one."""
        if path in self.paths or self.mentions_private(excerpt):
            return True
        said = f" {fold(excerpt)} "
        return said != "  " and any(said in line or line in said for line in self._withheld_text(path))

    def hides_any(self, path: str) -> bool:
        return path in self.paths or bool(self._withheld_text(path))

    def is_published(self, path: str) -> bool:
        """Return whether a file is public in the last memory that has it, though it was private in an earlier one."""
        last = next((memory for memory in reversed(self._memories) if path in memory.places), None)
        return last is not None and path in self.paths and path in last.notes.keys() - private_files(last)

    def public_sentences(self, message: str) -> str:
        """Return one of memlint's messages without the sentences that mention a private note."""
        if not self.mentions_private(message):
            return message
        return " ".join(part for part in re.split(r"(?<=\.)\s+(?=[A-Z`])", message) if not self.mentions_private(part))

    def public_text(self, document: Document) -> str:
        """Return a whole file with its secrets masked and its private lines withheld, each line at its own number."""
        withheld = {number for memory in self._memories for number in self._withheld_lines(memory, document)}
        return "\n".join(WITHHELD if n in withheld else line for n, line in enumerate(document.masked.split("\n"), 1))

    def _add(self, memory: Memory) -> None:
        present, history = memory.places, memory.layer.history
        ignored = ignored_notes(memory)
        versions = _versions(memory)
        # A file that can't be read counts as private, since no one can tell.
        paths = private_files(memory) | (present.keys() - memory.notes.keys()) | ignored
        paths |= {version.path for version in versions if version.is_private and version.path not in present}
        for path, _, blob, _ in (version for version in versions if is_private_instructions(version.path)):
            paths |= {path} | (set(imported_by(memory, path, memory.blob(blob) or b"")) - memory.snapshot.files.keys())
        paths |= _other_paths(memory, paths)
        hidden = [version for version in versions if version.is_private or version.path in paths]
        texts = [*map(memory.blob, {version.blob for version in hidden}), *(read_ignored(memory, p) for p in ignored)]
        notes = [
            *filter(None, map(read_note, filter(None, texts))),
            *(memory.notes[p] for p in paths & memory.notes.keys()),
        ]
        self.paths |= paths | {(memory.layer.root / path).as_posix() for path in paths}
        self.commits.update(version.commit for version in hidden)
        self._labels.update(label for note in notes for label in _labels_of(note))
        if memory.layer.scope:  # shared notes and commit messages may name another scope
            scoped = [(commit.id, change.path) for commit, change in history.changes_under([f"{SCOPES}/"])]
            for commit, path in (*scoped, *(("", path) for path in memory.layer.snapshot().files)):
                if not memory.layer.sees(path):
                    self.commits.add(commit)
                    self._labels.add(scope_prefix(scope_of(path)))

    def _find_phrases(self) -> set[tuple[str, ...]]:
        """Return the words that would give a private note away. What a public note is also called doesn't."""

        def spellings(paths: Collection[str], labels: Iterable[str]) -> set[tuple[str, ...]]:
            names = {tuple(words(label)) for label in (*labels, *map(stem_of, paths))}
            names |= {name[:_OPENING] for name in names}
            files = {tuple(words(spelling)) for path in paths for spelling in (path, posixpath.basename(path))}
            return files | {name for name in names if not _GENERIC.issuperset(name)}

        hidden = spellings(self.paths, self._labels)
        for memory in self._memories if hidden else ():
            public = memory.notes.keys() - self.paths
            hidden -= spellings(public, {label for path in public for label in _labels_of(memory.notes[path])})
        return hidden

    def _find_withheld_text(self, label: str) -> set[str]:
        """Return the words of a file's withheld lines, and of each run of them, in every memory that has the file."""
        found: set[str] = set()
        for memory in self._memories:
            if (path := label.removeprefix(f"{memory.layer.root.as_posix()}/")) in memory.notes:
                lines = memory.document(path).masked.split("\n")
                withheld = [fold(lines[n - 1]) for n in sorted(self._withheld_lines(memory, memory.document(path)))]
                found.update(f" {text} " for text in (*withheld, " ".join(withheld)) if text.strip())
        return found

    def _withheld_lines(self, memory: Memory, document: Document) -> set[int]:
        """Return the numbers of the lines that link to a private note or mention one, with their whole entries."""
        if not (self.paths or self._phrases):
            return set()
        readings = (
            each
            for link in links(document)
            for each in ((link, link.with_label_as_target()) if link.label else (link,))
        )
        spans = [Span(link.start, link.end) for link in readings if self._leads_to_private(memory, document, link)]
        spans += self._mentioning_lines(document.text) if self.mentions_private(document.text) else ()
        if not spans:
            return set()
        # An entry describes its note in words of its own, and may run on for several lines.
        listed = entries(document)
        if document.path not in memory.notes or memory.is_index(document.path):  # a bare file name makes an entry too
            listed += [Entry(words_around(document.text, start), []) for start, _ in spans]
        blocks = (with_children(document, entry) for entry in listed)
        spans += [block for block in blocks if any(block.start <= start <= block.end for start, _ in spans)]
        return {n for start, end in spans for n in range(document.position(start)[0], document.position(end)[0] + 1)}

    def _leads_to_private(self, memory: Memory, document: Document, link: Link) -> bool:
        if document.path in memory.places and (target := memory.graph.resolve(document.path, link)):
            return target in self.paths
        return without_type(fold(link.target.rpartition("/")[2].removesuffix(".md"))) in self._names

    def _mentioning_lines(self, text: str) -> Iterator[Span]:
        """Yield the lines that mention a private note, and pairs that do so only together, as wrapped text does."""
        previous = None
        for line in re.finditer(r".+", text):
            if self.mentions_private(line[0]):
                yield Span(*line.span())
                previous = None
                continue
            if previous and self.mentions_private(f"{previous[0]} {line[0]}"):
                yield Span(previous.start(), line.end())
            previous = line


class _Version(NamedTuple):
    path: str
    commit: str  # that wrote it, or replaced it
    blob: str
    is_private: bool


def _versions(memory: Memory) -> list[_Version]:
    """Return every committed version of the files that are or were memory."""
    history = memory.layer.history
    rows = [
        (change.path, commit, blob)
        for commit, change in history.markdown_changes()
        if change.path in memory.places or (memory.could_hold(change.path) and memory.layer.sees(change.path))
        for blob in filter(None, (change.old, change.new))
    ]
    blobs, known = {blob for *_, blob in rows}, memory.layer.cache.table("privacy")
    missing = sorted(blobs - known.rows.keys())
    contents = zip(missing, history.blobs.read(missing) if history.blobs else (), strict=True)
    known.add({blob: is_private_version("", data) for blob, data in contents if data is not None}, blobs)
    # What a partial clone lacks is taken to have been as the note is now, if there still is one.
    return [
        _Version(path, commit, blob, is_about_the_user(path) or known.rows.get(blob, path not in memory.places))
        for path, commit, blob in rows
    ]


def _other_paths(memory: Memory, paths: set[str]) -> set[str]:
    """Return the paths that these files have had, and that no file has now."""
    history, joined = memory.layer.history, set(paths)
    removed = filter(memory.could_hold, history.removed) if paths else ()
    moves = [(old, new) for old in removed if (new := history.renamed_to(old))]
    moves += [(change.source, change.path) for change in memory.pending if change.source]
    while (
        new_ends := {end for move in moves if not joined.isdisjoint(move) for end in move}
        - joined
        - memory.places.keys()
    ):
        joined |= new_ends
    return joined


def _labels_of(note: Note) -> tuple[str, ...]:
    # A heading of one word, such as "Background", names nothing.
    return note.name, note.description, note.title if " " in note.title else "", *note.listed("aliases")
