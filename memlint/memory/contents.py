"""A snapshot's files with their roles and facts: all of a memory that needs neither links nor history."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Set
from datetime import date
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from memlint.errors import MemlintError, NotFound
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.hosts import HOST
from memlint.memory.file_lists import FileLists, file_lists
from memlint.memory.loading import HostFiles
from memlint.memory.survey import survey
from memlint.notes.document import Document
from memlint.notes.text import did_you_mean
from memlint.storage.cache import digest
from memlint.storage.config import Config, load_config
from memlint.storage.facts import ANCHORS, CLAIMS, NOTES, REFERENCES, SIGNATURES, Claims, Note, References
from memlint.storage.layer import Layer
from memlint.storage.layout import (
    HOST_INDEX,
    LIVE,
    MEMORY,
    STEERING,
    FileRole,
    Layout,
    Role,
    Store,
    is_instructions,
    is_markdown,
    paths_by_place,
    scope_of,
    stem_of,
)
from memlint.storage.roles import LayoutSigns, find_layout
from memlint.storage.tables import Column, Tables

if TYPE_CHECKING:
    from memlint.notes.signature import Signature


class Contents:
    """Every part is worked out on first use."""

    def __init__(
        self, layer: Layer, snapshot: Snapshot | None = None, config: Config | None = None, today: date | None = None
    ) -> None:
        """By default it reads the work tree, with its own config, as of the layer's day."""
        snapshot = snapshot or layer.snapshot()
        self.layer = layer
        self.snapshot = snapshot.only(layer.sees) if layer.scope else snapshot  # the one scope filter
        self.today = today or layer.today
        self.config = config or load_config(snapshot, layer)
        self.is_compared = False  # whether only what `changes` brings is of interest
        self.code_changes: list[Change] = []  # those of a comparison that are the code's
        self.more_stores: tuple[str, ...] = ()  # that count though nothing in this snapshot shows them
        self._changes: dict[str | None, list[Change]] = {}
        self._anchors: dict[str, frozenset[str] | None] = {}
        self._ignored: dict[str, bool] = {}
        self._documents: dict[str, Document] = {}
        self._by_spelling: dict[Callable[[str], str], dict[str, list[str]]] = {}

    @cached_property
    def _survey(self) -> tuple[LayoutSigns, Layout]:
        signs, layout = survey(self.layer, self.snapshot, self.config)
        if more := tuple(root for root in self.more_stores if root not in signs.stores):
            signs = signs._replace(stores=signs.stores + more)
            layout = find_layout(self.snapshot, self.config, self.layer.stores, signs)
        return signs, layout

    @property
    def signs(self) -> LayoutSigns:
        return self._survey[0]

    def layout_of(self, snapshot: Snapshot) -> Layout:
        """Return the layout of other files, such as those of another time, with this memory's stores."""
        return find_layout(snapshot, self.config, self.layer.stores, self.signs)

    @cached_property
    def layout(self) -> Layout:
        layout = self._survey[1]
        if self.layer.only_instructions:
            return Layout([], {path: place for path, place in layout.places.items() if place.role in STEERING})
        return layout

    @cached_property
    def host(self) -> HostFiles:
        """Instruction files and indexes, as the host reads them."""
        return HostFiles(self.layer, self.snapshot, self.layout, self.signs)

    def could_hold(self, path: str) -> bool:
        """Return whether a file at this path is or would be memory, in this scope or another."""
        return is_markdown(path) and (
            path.startswith(self.layout.folders) or is_instructions(path) or bool(scope_of(path))
        )

    def store_of(self, path: str) -> Store | None:
        """Return the innermost store around a path, whether or not a file is there."""
        holding = (store for store in self.stores if path.startswith(store.prefix))
        return max(holding, key=lambda store: len(store.root), default=None)

    def changes_since(self, commit: str | None) -> list[Change]:
        """Return what differs from a commit, or from nothing at all."""
        if commit not in self._changes:
            self._changes[commit] = self.with_renames(self.snapshot.changes_since(commit))
        return self._changes[commit]

    def with_renames(self, changes: Iterable[Change]) -> list[Change]:
        """Return the changes with each moved note as one. That is cached, since every hook asks again."""

        from memlint.storage.renames import ContentIds, find_renames, with_renames

        def find(old: ContentIds, new: ContentIds) -> dict[str, str]:
            return self.layer.cache.remember(
                "renames", digest(ascii((old, new))), lambda: find_renames(old, new, self.blob)
            )

        return with_renames(changes, find)

    @cached_property
    def pending(self) -> list[Change]:
        """What this snapshot changes against HEAD."""
        return self.changes_since(self.layer.repository.head if self.layer.repository else None)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.layer, self.snapshot, self.places, lambda: {c.path: c.old for c in self.pending})

    def blob(self, content_id: str) -> bytes | None:
        """Return any version's bytes, or None if this clone lacks them."""
        if content_id in self.snapshot.loose:
            return self.snapshot.loose[content_id]
        data = self.layer.history.read(content_id)
        return self.layer.local_history.text(content_id) if data is None and content_id else data

    def is_index(self, path: str) -> bool:
        """Return whether a file is an index, or a note that serves as one."""
        role = self.places[path].role
        return role == Role.INDEX or (role == Role.NOTE and self.notes[path].is_listing)

    @property
    def stores(self) -> list[Store]:
        return self.layout.stores

    @cached_property
    def places(self) -> dict[str, FileRole]:
        """Every file that is memory. A symlink is left out: the file that it leads to stands for it."""
        places = self.host.imported | self._notes_beside_code() | self.layout.places
        for link in self.snapshot.symlinks.intersection(places):
            place = places.pop(link)
            if (target := self.snapshot.follow(link)) in self.snapshot.files:
                places.setdefault(target, place)
        return places

    def _notes_beside_code(self) -> dict[str, FileRole]:
        """Return the notes of an index at a program's root: files by it or in it that have a name and a description."""
        index = self.layout.places.get(HOST_INDEX)
        if index is None or index.store is None or "" in self.layout.folders:
            return {}
        listed, *_ = Tables(self.layer, self.snapshot, {HOST_INDEX: index}).rows(REFERENCES).get(HOST_INDEX, ((),))
        near = (path for path in self.snapshot.files if ("/" not in path or path in listed) and is_markdown(path))
        places = {path: FileRole(Role.NOTE, index.store) for path in near if not self.config.excludes(path)}
        notes = Tables(self.layer, self.snapshot, places).records(NOTES, Note)
        return {path: places[path] for path, note in notes.items() if note.name and note.description}

    @cached_property
    def other_files(self) -> list[str]:
        """What is not memory, but lies in a store or among the sources, or is imported: images, exports and so on."""
        snapshot = self.snapshot
        found = {*filter(self.layout.is_in_store, snapshot.files), *(snapshot.files.keys() & self.host.imported_data)}
        others = found.difference(self.places, snapshot.symlinks, snapshot.submodules)
        return sorted(path for path in others if not self.config.excludes(path))

    @cached_property
    def changes(self) -> list[Change]:
        """The change that is being judged. It is `pending`, unless a comparison sets another."""
        return self.pending

    def compare(self, changes: list[Change]) -> None:
        """From now on, judge only these changes, which led to this snapshot."""
        self.changes, self.is_compared = changes, True
        self.code_changes = [] if self.layer.is_elsewhere else changes

    def compare_code(self, code: Snapshot, changes: list[Change]) -> None:
        """From now on, judge memory that is elsewhere only by these changes, which led to a snapshot of the code."""
        self.code_snapshot, self.code_changes, self.is_compared = code, changes, True

    @cached_property
    def asked_about(self) -> Set[str]:
        """The files whose faults are wanted: all, unless a check or a change names some. Costly rules keep to them."""
        return self.places.keys()

    @cached_property
    def code_snapshot(self) -> Snapshot:
        """The project's code: this very snapshot, unless the memory is elsewhere."""
        return self.layer.checkout.snapshot() if self.layer.is_elsewhere else self.snapshot

    @cached_property
    def uncommitted(self) -> set[str]:
        return {change.path for change in self.pending}

    @cached_property
    def added(self) -> set[str]:
        """The files that `changes` brings."""
        return {change.path for change in self.changes if not change.old}

    @cached_property
    def file_lists(self) -> FileLists:
        return file_lists(self.tables)

    @cached_property
    def readable(self) -> dict[str, FileRole]:
        """The files of `places` that can be read."""
        unread = set(self.file_lists.unread)
        return {path: place for path, place in self.places.items() if path not in unread} if unread else self.places

    @cached_property
    def notes(self) -> Column[Note]:
        """Every readable file, whatever its role."""
        return Column(self.tables, NOTES, Note, self.readable)

    @cached_property
    def references(self) -> Column[References]:
        return Column(self.tables, REFERENCES, References, self.readable)

    @cached_property
    def claims(self) -> Column[Claims]:
        return Column(self.tables, CLAIMS, Claims, self.readable)

    @cached_property
    def signatures(self) -> Column[Signature]:
        from memlint.notes.signature import Signature

        return Column(self.tables, SIGNATURES, Signature, self.readable)

    def with_field(self, *fields: str) -> dict[str, Note]:
        """Return the files that set any of some fields, besides those that a `Note` has an attribute for."""
        return {path: self.notes[path] for field in fields for path in self.file_lists.by_field.get(field, ())}

    def home(self, common: bool = False) -> Store:
        """Return the store that new notes go to: the linked scope's, or the top level's. It may not exist yet."""
        base = "" if common else self.layer.base
        own = [store for store in self.stores if self.layer.stores or store.scope == scope_of(base)]
        # A subagent's store is its own, and a wiki is for longer pages.
        usable = [store for store in own if self.layer.stores or HOST.files.subagent_stores not in store.root]
        best = min(usable, key=lambda store: (store.profile != MEMORY, store.root.count("/"), store.root), default=None)
        if best and (best.profile == MEMORY or self.layer.stores):
            return best
        usual = Store(f"{base}memory", MEMORY, f"{base}memory/{HOST_INDEX}")
        return next((store for store in own if store.root == usual.root), usual)

    @cached_property
    def by_place(self) -> dict[FileRole, list[str]]:
        """The paths of `notes`, grouped."""
        return paths_by_place(self.readable)

    def paths_with_role(self, *roles: str) -> list[str]:
        return [*chain.from_iterable(paths for place, paths in self.by_place.items() if place.role in roles)]

    def with_role(self, *roles: str) -> dict[str, Note]:
        paths = self.paths_with_role(*roles)
        return dict(zip(paths, map(self.notes.among(paths).__getitem__, paths), strict=True))

    def document(self, path: str) -> Document:
        """Return a whole file. Raises Unreadable."""
        if path not in self._documents:
            self._documents[path] = Document(path, self.snapshot.read(path) or b"")
        return self._documents[path]

    def read_ahead(self, paths: Iterable[str]) -> None:
        """Fetch several readable files for `document` at once, which is far quicker than one by one."""
        unread = (self.readable.keys() & paths).difference(self._documents)
        for path, data in zip(unread, self.snapshot.read_many(unread), strict=True):
            self._documents[path] = Document(path, data or b"")

    def anchors(self, path: str) -> frozenset[str] | None:
        """Return the anchors of any markdown file, or None if it isn't one or can't be read."""
        if path not in self._anchors:
            found = self.references[path].anchors if path in self.references else None
            if path not in self.places and path in self.snapshot.files and is_markdown(path):
                found = Tables(self.layer, self.snapshot, {path: FileRole(Role.IMPORTED)}).rows(ANCHORS).get(path)
            self._anchors[path] = None if found is None else frozenset(found)
        return self._anchors[path]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of the paths that git ignores."""
        repository, wanted = self.layer.repository, set(paths)
        if repository and (unknown := wanted - self._ignored.keys()):
            self._ignored |= dict.fromkeys(unknown, False) | dict.fromkeys(repository.ignored(sorted(unknown)), True)
        return {path for path in wanted if self._ignored.get(path)}

    def find_note(self, wanted: str, roles: Collection[str] = LIVE) -> str:
        """Return the path of the one file that a person means by a path or a name. Raises NotFound."""
        from memlint.notes.words import fold

        def is_wanted(path: str) -> bool:
            return path in self.places and self.places[path].role in roles

        if found := list(filter(is_wanted, self.layer.spellings(wanted))):
            return found[0]
        name = wanted.removesuffix(".md")
        if len(found := list(filter(is_wanted, (f"{s.prefix}{name}.md" for s in self.stores if "/" in wanted)))) == 1:
            return found[0]
        for same in (str, fold):
            found = list(filter(is_wanted, self._paths_by_name(same).get(same(name), ())))
            if len(found) == 1:
                return found[0]
            if found:
                raise MemlintError(f"{wanted!r} could be any of {', '.join(sorted(found)[:5])}. Give its path.")
        raise NotFound(
            f"no note is called {wanted!r}.{did_you_mean(name, map(stem_of, filter(is_wanted, self.places)))}"
        )

    def _paths_by_name(self, same: Callable[[str], str]) -> dict[str, list[str]]:
        """Return the files by their stems and their names, each as `same` spells it."""
        if same not in self._by_spelling:
            names, found = {path: note.name for path, note in self.notes.items()}, defaultdict(list)
            for path in self.places:
                for key in {same(stem_of(path)), same(names.get(path, ""))} - {""}:
                    found[key].append(path)
            self._by_spelling[same] = found
        return self._by_spelling[same]
