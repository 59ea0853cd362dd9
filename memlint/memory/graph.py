"""Links resolved: which file leads to which, and what leads nowhere."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from memlint.memory.contents import Contents
from memlint.memory.note_history import NoteHistory
from memlint.notes.link_names import spellings, typo_keys, without_type
from memlint.notes.links import LINE_SUFFIX, LINK, Link
from memlint.notes.words import fold
from memlint.storage.facts import Note
from memlint.storage.layout import LIVE, WIKI, Role, Store, is_markdown, scope_of, stem_of
from memlint.storage.stores import FRONT_PAGES

ELSEWHERE = "\0"  # the target of a link that leaves the repository, and so can't be judged
_MACHINE_PATH = r"~|\$|/(?:home|Users|root|tmp|etc|usr|var|opt|mnt|srv|private|workspaces?|Volumes)/|/?[A-Za-z]:|\\\\"
_PLACEHOLDER = (
    r"(?i)[{<*…]|\.\.\.|\$\w|(?:^|/)path/to/|^(?:(?:[a-z]+[-_ ])*(?:url|link)|path|href|file(?:name)?(?:\.md)?)$"
)
FOLDER_PAGES = (*FRONT_PAGES, "README.md", "summary.md", "overview.md")  # a link to a folder's name finds these
_NEAR_MISS = 0.88


class Edge(NamedTuple):
    source: str
    link: Link
    target: str | None


class Graph:
    def __init__(self, memory: Contents, past: NoteHistory) -> None:
        self._memory = memory
        self._past = past
        self._files = memory.snapshot.files
        self._vaults, self._forge_wikis = memory.signs.vaults, memory.signs.forge_wikis
        self._followed: dict[str, list[Edge]] = {}
        self._called: dict[tuple[str, Store | None, str], list[str]] = {}

    @cached_property
    def sources(self) -> dict[str, None]:
        """The files whose links count."""
        return dict.fromkeys(self._memory.paths_with_role(*LIVE))

    @cached_property
    def targets(self) -> dict[str, Sequence[str]]:
        """What each of the sources links to."""
        references = self._memory.references.whole
        likely = {source: references[source].likely_targets for source in self.sources}
        return likely | {source: self.targets_of(source) for source in self._all_to_follow}

    def targets_of(self, source: str) -> Sequence[str]:
        if self._to_follow([source]):
            return [edge.target for edge in self._follow(source) if edge.target]
        return self._memory.references[source].likely_targets

    def _to_follow(self, sources: Collection[str]) -> list[str]:
        """Return the files with a link that has an anchor, or that doesn't name a file in the most usual way."""
        references, exists, wikis = self._memory.references.among(sources), self._files.__contains__, self._forge_wikis
        return [
            source
            for source in sources
            if not all(map(exists, references[source].likely_targets)) or (wikis and source.startswith(wikis))
        ]

    @cached_property
    def _all_to_follow(self) -> list[str]:
        return self._to_follow(self.sources)

    def _follow(self, source: str) -> list[Edge]:
        """Return a file's edges, but for those that lead ELSEWHERE."""
        if source not in self._followed:
            links = zip(self._memory.references[source].likely_targets, self.links(source), strict=True)
            edges = (
                Edge(source, link, likely if likely in self._files and not link.label else self.resolve(source, link))
                for likely, link in links
            )
            self._followed[source] = [edge for edge in edges if edge.target != ELSEWHERE]
        return self._followed[source]

    def _doubtful_edges(self, sources: Collection[str] | None) -> Iterator[Edge]:
        followed = self._all_to_follow if sources is None else self._to_follow(sorted(self.sources.keys() & sources))
        return chain.from_iterable(map(self._follow, followed))

    def anchored(self, sources: Collection[str] | None = None) -> list[Edge]:
        """Return the links to a part of a file: all, or those in some files."""
        return [edge for edge in self._doubtful_edges(sources) if edge.target and edge.link.anchor]

    def missing(self, sources: Collection[str] | None = None) -> list[Edge]:
        """Return the links to no file of the snapshot: all, or those in some files."""
        return [edge for edge in self._doubtful_edges(sources) if edge.target is None]

    def unresolved(self, sources: Collection[str] | None = None) -> list[Edge]:
        """Return the `missing` links, less those to git-ignored files, which may be right on their author's machine."""
        missing = self.missing(sources)
        meant = {edge: self._most_likely_meant(edge.source, edge.link) for edge in missing}
        ignored = self._memory.ignored(
            form for paths in meant.values() for path in paths for form in (path, f"{path}/")
        )
        ignored = {path.rstrip("/") for path in ignored}
        # In a store that git ignores as a whole, being ignored says nothing.
        untracked = self._memory.ignored(edge.source for edge in meant) if ignored else set()
        return [edge for edge in missing if edge.source in untracked or ignored.isdisjoint(meant[edge])]

    def _most_likely_meant(self, source: str, link: Link) -> list[str]:
        found = self.candidates(source, link.target) if link.kind == LINK else [self.former_target(source, link)]
        return list(filter(None, found))[:1]

    def edges(self, source: str) -> Iterator[Edge]:
        return (Edge(source, link, self.resolve(source, link)) for link in self.links(source))

    def links(self, source: str) -> Iterator[Link]:
        """Yield a file's links, each wikilink the way round that its author meant."""
        for link in map(Link._make, self._memory.references[source].links):
            yield link.with_label_as_target() if link.label and self._has_label_first(source, link) else link

    def _has_label_first(self, source: str, link: Link) -> bool:
        """Return whether `[[a|b]]` leads to b, as on GitHub and GitLab, and not to a, as in Obsidian."""

        def is_known(reading: Link) -> bool:
            return bool(reading.target and (self.resolve(source, reading) or self.former_target(source, reading)))

        if not link.target or source.startswith(self._vaults):
            return False
        if source.startswith(self._forge_wikis):
            return is_known(link.with_label_as_target()) or not is_known(link)
        return not is_known(link) and is_known(link.with_label_as_target())

    def inbound(self, target: str) -> Iterator[Edge]:
        for source, targets in self.targets.items():
            if target in targets:
                yield from (edge for edge in self.edges(source) if edge.target == target)

    def resolve(self, source: str, link: Link) -> str | None:
        """Return the file or folder that a link leads to, ELSEWHERE, or None if it leads nowhere."""
        if not link.target:
            return source
        if link.kind != LINK:
            return self._resolve_name(source, link.target)
        paths = self.candidates(source, link.target)
        found = next(filter(None, map(self._existing, paths)), None) if paths else ELSEWHERE
        return found or self._in_any_folder(source, link.target) or self._if_no_file_is_meant(link.target, paths)

    def _if_no_file_is_meant(self, written: str, paths: list[str]) -> str | None:
        """Return ELSEWHERE for a placeholder, or for the address of a page on a site."""
        is_a_route = (
            re.fullmatch(r"(?:/[\w-]+)+/?", written) and written.split("/")[1] not in self._memory.snapshot.folders
        )
        is_no_file = (is_a_route or re.search(_PLACEHOLDER, written)) and not any(p in self._past.gone for p in paths)
        return ELSEWHERE if is_no_file else None

    def _in_any_folder(self, source: str, written: str) -> str | None:
        """Return the file that a path finds in Obsidian or a forge's wiki, where it may lack its folders."""
        if (store := self._store_of(source)) and store.profile != WIKI:
            return None  # an agent's own store is read by path, whichever editor also opens it
        root = max((root for root in (*self._vaults, *self._forge_wikis) if source.startswith(root)), default=None)
        if root is None:
            return None
        name, named = posixpath.basename(written), self._memory.snapshot.files_named
        found = (
            path
            for path in (*named(name), *named(f"{name}.md"))
            if path.startswith(root) and f"/{path}".endswith((f"/{written}", f"/{written}.md"))
        )
        return min(found, key=lambda path: self._distance(source, path), default=None)

    def candidates(self, source: str, written: str) -> list[str]:
        """Return what a path may mean: from its own file, as GitHub reads it, or from its store or the root."""
        if re.match(_MACHINE_PATH, written):
            return []
        written = re.sub(LINE_SUFFIX, "", written)
        store = self._store_of(source)
        bases = [posixpath.dirname(source), *([store.root] if store else []), ""]
        if written.startswith("/"):
            bases = bases[:0:-1]
        elif written.startswith("."):
            bases = bases[:1] if written.startswith(("./", "../")) else bases
        paths = [posixpath.normpath(posixpath.join(base, written.lstrip("/"))) for base in bases]
        return (
            []
            if f"{paths[0]}/".startswith("../")
            else [p for p in dict.fromkeys(paths) if not f"{p}/".startswith("../")]
        )

    def _store_of(self, source: str) -> Store | None:
        """Return a file's store, even if the file is still to be written."""
        place = self._memory.places.get(source)
        return place.store if place else self._memory.store_of(source)

    def _existing(self, path: str) -> str | None:
        snapshot = self._memory.snapshot
        real = snapshot.follow(path)
        if real is None or not self._memory.layer.sees(f"{real}/"):
            return ELSEWHERE
        if any(f"{real}/".startswith(f"{module}/") for module in snapshot.submodules):
            return ELSEWHERE
        for form in dict.fromkeys((real, unicodedata.normalize("NFC", real), unicodedata.normalize("NFD", real))):
            if form in self._files or form == "." or form in snapshot.folders:
                return form
            if f"{form}.md" in self._files:  # as a GitHub wiki writes its links
                return f"{form}.md"
        return None

    def _resolve_name(self, source: str, name: str) -> str | None:
        question = source.rpartition("/")[0], self._store_of(source), name
        if question not in self._called:
            self._called[question] = self._files_called(source, name)
        found = self._called[question]
        return min(found, key=lambda path: self._distance(source, path)) if found[1:] else next(iter(found), None)

    def _files_called(self, source: str, name: str) -> list[str]:
        """Try each way of naming a note, the most exact first. The answer is the same for all of a folder's notes."""
        for path in self.candidates(source, name):
            for file in (f"{path}.md", path):
                if file in self._files and ("/" in name or file.rpartition("/")[0] == source.rpartition("/")[0]):
                    return [file]
        stem = name.rpartition("/")[2].removesuffix(".md")
        visible = ([path for path in found if _can_see(source, path)] for found in self._named(name, stem))
        return next(filter(None, visible), [])

    def _named(self, name: str, stem: str) -> Iterator[Iterable[str]]:
        yield self.by_stem.get(stem, ())
        yield self._by_name.get(name, ())
        for spelling in (name, stem):
            yield self._by_folded.get(fold(spelling), ())
        yield self._by_folded.get(without_type(fold(stem)), ())
        named = self._memory.snapshot.files_named  # outside the stores, or an attachment
        yield named(f"{stem}.md") or named(stem)
        yield self._by_folder.get(fold(name), ())

    def _distance(self, source: str, path: str) -> tuple[bool, bool, int, str]:
        place = self._memory.places.get(path)
        shared = len(posixpath.commonpath([source, path]).split("/"))
        return (
            bool(place and place.role == Role.ARCHIVE),
            not place or place.store != self._store_of(source),
            path.count("/") - 2 * shared,
            path,
        )

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        return _group((stem_of(path), path) for path in self._memory.places)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _group((note.name, path) for path, note in self._memory.notes.items())

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        return _group(
            (spelling, path)
            for path, note in self._memory.notes.items()
            for name in names_of(path, note)
            for spelling in spellings(name)
        )

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        """Each folder's front page, by the folder's name."""
        fronts = (path for path in self._memory.places if posixpath.basename(path) in FOLDER_PAGES)
        return _group((fold(posixpath.basename(posixpath.dirname(path))), path) for path in fronts)

    def are_linked(self, first: str, second: str) -> bool:
        """Return whether either note links to the other, or mentions it."""
        return any(
            target in self.targets_of(source) or posixpath.basename(target) in self._memory.references[source].mentions
            for source, target in ((first, second), (second, first))
        )

    def name_for(self, source: str, path: str) -> str:
        """Return the shortest wikilink by which `source` can reach a file."""
        name = stem_of(path) if is_markdown(path) else posixpath.basename(path)
        return name if self._resolve_name(source, name) == path else path.removesuffix(".md")

    def name_as(self, source: str, link: Link, path: str) -> str:
        """Return the name for a file in a link's own style. Serena's `mem:` takes the path from its store."""
        store = self._store_of(path)
        return (
            path.removeprefix(store.prefix).removesuffix(".md")
            if store and link.is_mem_link
            else self.name_for(source, path)
        )

    def former_target(self, source: str, link: Link) -> str | None:
        """Return the path of the note that an unresolved wikilink once led to."""
        names = (link.target, link.target.rpartition("/")[2].removesuffix(".md"))
        found = (path for name in names for path in self._by_former_name.get(without_type(fold(name)), ()))
        return next((path for path in found if _can_see(source, path)), None)

    def near_miss(self, source: str, name: str) -> str | None:
        """Return the note whose name differs from this one by a slip of the keys."""
        from difflib import get_close_matches

        folded = without_type(fold(name))
        alike = {other for end in typo_keys(folded) for other in self._by_typo_key.get(end, ())}
        numbers = re.findall(r"\d+", folded)
        for other in get_close_matches(folded, sorted(alike), cutoff=_NEAR_MISS):
            paths = [path for path in self._by_folded[other] if path != source and _can_see(source, path)]
            if paths and re.findall(r"\d+", other) == numbers:
                return paths[0]
        return None

    @cached_property
    def _by_typo_key(self) -> dict[str, list[str]]:
        return _group((end, name) for name in self._by_folded for end in typo_keys(name))

    @cached_property
    def _by_former_name(self) -> dict[str, list[str]]:
        past, stores = self._past, tuple(store.prefix for store in self._memory.stores)
        names = [(stem_of(path), path) for path in sorted(past.gone) if is_markdown(path) and path.startswith(stores)]
        return _group((without_type(fold(name)), path) for name, path in [*names, *past.former_names.items()])


def names_of(path: str, note: Note) -> set[str]:
    """Return all that a wikilink may call a note."""
    others = (str(note.fields.get("title", "")), *note.listed("aliases")) if note.fields else ()
    return {stem_of(path), note.name, *others} - {""}


def _can_see(source: str, path: str) -> bool:
    """Return whether a file may link to another, which it may not across scopes."""
    return scope_of(source) is None or scope_of(path) in (None, scope_of(source))


def _group(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, path in pairs:
        groups[key].append(path)
    groups.pop("", None)
    return groups
