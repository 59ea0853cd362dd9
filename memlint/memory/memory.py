"""A snapshot, read as an agent's memory. Every part is worked out on first use."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from memlint.errors import MemlintError, NotFound
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.memory.loading import HostFiles
from memlint.notes.document import Document
from memlint.storage.config import Config, load_config
from memlint.storage.facts import ANCHORS, NOTES, REFERENCES, SIGNATURES, Note, References
from memlint.storage.layout import (
    HOST_INDEX,
    IMPORTED,
    LIVE,
    MEMORY,
    FileRole,
    Layout,
    Store,
    find_layout,
    is_markdown,
    scope_of,
)
from memlint.storage.tables import Extractor, Tables, open_document

if TYPE_CHECKING:
    from memlint.memory.freshness import IngestedSource
    from memlint.memory.graph import Graph
    from memlint.memory.note_history import NoteHistory
    from memlint.memory.similarity import Similarity
    from memlint.memory.workspace import Workspace
    from memlint.notes.signature import Signature

T = TypeVar("T", bound=tuple[object, ...])


class Memory:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, today: date, config: Config | None = None) -> None:
        self.workspace = workspace
        self.snapshot = snapshot.only(workspace.sees) if workspace.scope else snapshot  # the one scope filter
        self.today = today
        self.config = config or load_config(snapshot, workspace.cache)
        self._anchors: dict[str, frozenset[str] | None] = {}
        self._ignored: dict[str, bool] = {}
        self._documents: dict[str, Document] = {}

    @cached_property
    def layout(self) -> Layout:
        return find_layout(self.snapshot, self.config, self.workspace.stores)

    @property
    def stores(self) -> list[Store]:
        return self.layout.stores

    @cached_property
    def host(self) -> HostFiles:
        """Instruction files and indexes, as the host reads them."""
        return HostFiles(self.snapshot, self.workspace.cache, self.layout)

    @cached_property
    def places(self) -> dict[str, FileRole]:
        """Every file that is memory. A symlink is left out: the file that it leads to stands for it."""
        places = self.host.imported | self.layout.places
        for link in self.snapshot.symlinks.intersection(places):
            place = places.pop(link)
            if (target := self.snapshot.follow(link)) in self.snapshot.files:
                places.setdefault(target, place)
        return places

    @cached_property
    def pending(self) -> list[Change]:
        """What this snapshot changes against HEAD."""
        repository = self.workspace.repository
        return self.snapshot.changes_since(repository.head if repository else None)

    @cached_property
    def changes(self) -> list[Change]:
        """The change that is being judged. It is `pending`, unless a comparison sets another."""
        return self.pending

    @cached_property
    def added(self) -> set[str]:
        """The files that `changes` brings."""
        return {change.path for change in self.changes if not change.old}

    @cached_property
    def tables(self) -> Tables:
        def committed() -> dict[str, str]:
            return {change.path: change.old for change in self.pending}

        return Tables(self.snapshot, self.workspace.cache, self.places, committed, self.workspace.progress)

    @cached_property
    def notes(self) -> dict[str, Note]:
        """Every readable file of `places`, whatever its role."""
        return self._table(NOTES, Note)

    @cached_property
    def references(self) -> dict[str, References]:
        return self._table(REFERENCES, References)

    @cached_property
    def signatures(self) -> dict[str, Signature]:
        from memlint.notes.signature import Signature

        return self._table(SIGNATURES, Signature)

    @cached_property
    def graph(self) -> Graph:
        from memlint.memory.graph import Graph

        return Graph(self)

    @cached_property
    def past(self) -> NoteHistory:
        """History up to this snapshot, uncommitted changes included."""
        from memlint.memory.note_history import NoteHistory

        return NoteHistory(self)

    @cached_property
    def similarities(self) -> list[Similarity]:
        from memlint.memory.similarity import compare_stores

        return compare_stores(self)

    @cached_property
    def ingested_sources(self) -> dict[str, list[IngestedSource]]:
        from memlint.memory.freshness import ingested_sources

        return ingested_sources(self)

    def home(self, common: bool = False) -> Store:
        """The store that new notes go to: the linked scope's, or the top level's. It may not exist yet."""
        base = "" if common else self.workspace.base
        own = [store for store in self.stores if self.workspace.stores or store.scope == scope_of(base)]
        # A subagent's store is its own, and a wiki is for longer pages.
        usable = [store for store in own if self.workspace.stores or "agent-memory" not in store.root]
        best = min(usable, key=lambda store: (store.profile != MEMORY, store.root.count("/"), store.root), default=None)
        if best and (best.profile == MEMORY or self.workspace.stores):
            return best
        return Store(f"{base}memory", MEMORY, f"{base}memory/{HOST_INDEX}")

    @cached_property
    def by_place(self) -> dict[FileRole, list[str]]:
        """The paths of `notes`, grouped."""
        groups: dict[FileRole, list[str]] = {}
        for place, paths in groupby(self.notes, self.places.__getitem__):
            groups.setdefault(place, []).extend(paths)
        return groups

    def with_role(self, *roles: str) -> dict[str, Note]:
        notes = self.notes
        return {path: notes[path] for place, paths in self.by_place.items() if place.role in roles for path in paths}

    def document(self, path: str) -> Document:
        """A whole file. Raises Unreadable."""
        if path not in self._documents:
            self._documents[path] = open_document(path, self.snapshot.read(path) or b"")
        return self._documents[path]

    def anchors(self, path: str) -> frozenset[str] | None:
        """The anchors of any markdown file, or None if it isn't one or can't be read."""
        if path not in self._anchors:
            found = self.references[path].anchors if path in self.references else None
            if path not in self.places and path in self.snapshot.files and is_markdown(path):
                found = Tables(self.snapshot, self.workspace.cache, {path: FileRole(IMPORTED)}).rows(ANCHORS).get(path)
            self._anchors[path] = None if found is None else frozenset(found)
        return self._anchors[path]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that git ignores."""
        repository, wanted = self.workspace.repository, set(paths)
        if repository and (unknown := wanted - self._ignored.keys()):
            self._ignored |= dict.fromkeys(unknown, False) | dict.fromkeys(repository.ignored(sorted(unknown)), True)
        return {path for path in wanted if self._ignored.get(path)}

    def find_note(self, wanted: str, roles: Collection[str] = LIVE) -> str:
        """The path of the one file that a person means by a path or a name."""
        from memlint.notes.text import did_you_mean
        from memlint.notes.words import fold

        candidates = [path for path, place in self.places.items() if place.role in roles]
        with suppress(MemlintError):
            typed = self.workspace.relative(wanted)
            if found := [path for path in (typed, f"{typed}.md") if path in candidates]:
                return found[0]
        if wanted in candidates:
            return wanted
        stems = {path: path.rpartition("/")[2][:-3] for path in candidates}
        names = {path: self.notes[path].name for path in candidates if path in self.notes}
        name = wanted.removesuffix(".md")
        for same in (str, fold):
            key = same(name)
            found = [path for path in candidates if key and key in (same(stems[path]), same(names.get(path, "")))]
            if len(found) == 1:
                return found[0]
            if found:
                raise MemlintError(f"{wanted!r} could be any of {', '.join(sorted(found)[:5])}. Give its path.")
        raise NotFound(f"no note is called {wanted!r}.{did_you_mean(name, stems.values())}")

    def _table(self, extractor: Extractor, kind: type[T]) -> dict[str, T]:
        return self.tables.rows(extractor, make=partial(tuple.__new__, kind))  # `_make`, at C speed
