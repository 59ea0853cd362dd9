"""Moving files so that every link, import and mention still leads where it did."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from memlint.errors import Refused
from memlint.memory.citations import files_meant
from memlint.memory.draft import Draft
from memlint.memory.graph import ELSEWHERE, Edge
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.privacy import imported_by_ignored_instructions
from memlint.memory.reach import catalogues
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.limits import Unreadable
from memlint.notes.link_edits import retarget
from memlint.notes.links import IMPORT, LINK, SUPERSEDES, Link, likely_target, links, path_from
from memlint.notes.text import join_first
from memlint.notes.words import fold
from memlint.storage.layout import Role, is_markdown, scope_of, stem_of

_LINK_TO_MARKDOWN = rb"\][(:] ?<?([^\s()<>#]{1,300}\.md)"  # quicker than parsing thousands of documents
MENTION = r"(?<![\w./@-])(?<!\]\()(?<!\[\[)[\w./-]{1,200}\.md(?![\w/-]|\.\w)"


def relocate(draft: Draft, moves: Mapping[str, str], heirs: Mapping[str, str] | None = None) -> None:
    """Move files from old paths to new ones. Links to a file that has an heir go to the heir."""
    before = draft.memory
    refuse_if_other_scopes_link(before, moves)
    refuse_if_imported(imported_by_ignored_instructions(before), moves)
    for old, new in moves.items():
        draft.move(old, new)
    relinker = Relinker(before, draft.memory, moves, heirs or {})
    for source in _concerned(before, moves):
        here = moves.get(source, source)
        if edits := relinker.edits(source, here):
            draft.edit(here, edits)
    for path in catalogues(before):
        with suppress(Unreadable):
            draft.edit(path, relinker.mentions(before.document(path), path, []))


def links_left_outside(draft: Draft, moved: Iterable[str]) -> list[str]:
    """Return a notice for each moved note that other markdown links to. That is not memory, so it is never edited."""
    linking = _links_from_outside(draft.base)
    return [f"Mend the link to {path} in {join_first(linking[path])}." for path in moved if path in linking]


@once_per_memory
def _links_from_outside(memory: Memory) -> dict[str, list[str]]:
    """Return the markdown files that are not memory, by each markdown file that they link to."""
    others = [path for path in memory.snapshot.files if is_markdown(path) and path not in memory.places]
    others = [path for path in others if memory.layer.sees(path)]
    linking = defaultdict(list)
    for path, data in zip(others, memory.snapshot.read_many(others), strict=True):
        for written in set(re.findall(_LINK_TO_MARKDOWN, data or b"")):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(written)))
            linking[target.lstrip("/")].append(path)
    return linking


def follow_name(draft: Draft, before: Memory, path: str) -> None:
    """Mend the wikilinks that found a note by a name which it no longer has."""
    relinker = Relinker(before, draft.memory, {}, {})
    for source in {edge.source for edge in before.graph.inbound(path)} - {path}:
        draft.edit(source, relinker.edits(source, source))


def follow_renames(path: str, data: bytes, moves: Mapping[str, str]) -> bytes:
    """Return a file that no snapshot holds with its links and mentions pointed at their notes' new paths."""

    def moved_to(written: str) -> tuple[str, str] | None:
        meant = (written, posixpath.normpath(posixpath.join(posixpath.dirname(path), written)))
        return next(((old, moves[old]) for old in meant if old in moves), None)

    if not (moves and is_markdown(path)):
        return data
    try:
        document = Document(path, data).parsed()
    except Unreadable:
        return data
    edits = (
        retarget(document, link, path_from(path, new) if link.kind == LINK else stem_of(new))
        for link in links(document)
        if link.kind != SUPERSEDES and (new := moves.get(likely_target(path, link)))
    )
    return apply_edits(data, _with_mentions(document, path, list(filter(None, edits)), moved_to))


def refuse_if_other_scopes_link(memory: Memory, paths: Collection[str]) -> None:
    """Raise Refused if another scope links to any of `paths`. A project can't mend those links."""
    layer = memory.layer
    if layer.scope and (common := [path for path in paths if scope_of(path) is None]):
        graph = Memory(layer.with_scope(None)).graph
        for path in common:
            if not all(layer.sees(edge.source) for edge in graph.inbound(path)):
                raise Refused(f"other projects link to {path}. Run this in {layer.root}, which sees them all.")


def refuse_if_imported(importers: Mapping[str, str | None], paths: Iterable[str]) -> None:
    """Raise Refused if instructions import any of `paths`."""
    for path in paths:
        if importer := importers.get(path):
            raise Refused(
                f"{importer} imports {path}, so the agent loads it in every session. Remove that import first."
            )


class Relinker(NamedTuple):
    before: Memory
    after: Memory
    moves: Mapping[str, str]
    heirs: Mapping[str, str]

    def edits(self, source: str, here: str) -> list[Edit]:
        """Return what to change in the text of `source`, for it to stand at `here`."""
        document = self.before.document(source)
        targets = ((edge.link, self._written(edge, here)) for edge in _edges(self.before, source) if edge.link.target)
        changed = (retarget(document, link, new) for link, new in targets if new and new != link.target)

        return self.mentions(document, here, list(filter(None, changed)))

    def mentions(self, document: Document, here: str, edits: list[Edit]) -> list[Edit]:
        """Return the edits, with those for the moved files that a document names without linking to them."""
        source = document.path

        def moved_to(written: str) -> tuple[str, str] | None:
            meant = files_meant(self.before.snapshot, source, written)
            return (
                (meant[0], self._destination(source, meant[0])) if len(meant) == 1 and meant[0] in self.moves else None
            )

        return _with_mentions(document, here, edits, moved_to)

    def _destination(self, source: str, target: str) -> str:
        heir = self.heirs.get(target)
        return heir if heir and source not in (target, heir) else self.moves.get(target, target)

    def _written(self, edge: Edge, here: str) -> str | None:
        """Return what a link must say from now on, or None if it can stay."""
        source, link, target = edge
        if link.kind in (LINK, IMPORT):
            return self._path(edge, here)
        if target is None:
            return None
        new = self.moves.get(target, target) if link.kind == SUPERSEDES else self._destination(source, target)
        has_old_name = stem_of(new) != stem_of(target) and fold(stem_of(target)) == fold(link.target.rpartition("/")[2])
        has_old_folder = new != target and ("/" in link.target or link.is_mem_link)
        if has_old_name or has_old_folder or self.after.graph.resolve(here, link) != new:
            return self.after.graph.name_as(here, link, new)
        return None

    def _path(self, edge: Edge, here: str) -> str | None:
        source, link, target = edge
        written = link.target
        if target and target in self.moves:
            new = self._destination(source, target)
            new = new if ".md" in written.lower() else new[:-3]  # as a GitHub wiki writes its links
            return f"/{new}" if written.startswith("/") else self._relative(new, here)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), written))
        is_relative = target in (None, ELSEWHERE, f"{beside}.md") or beside.startswith(target or "")
        if posixpath.dirname(here) == posixpath.dirname(source) or written[0] in "/~$\\" or not is_relative:
            return None
        return self._relative(beside, here) + ("/" if written.endswith("/") else "")

    def _relative(self, path: str, here: str) -> str:
        root = f"/{self.before.snapshot.root.as_posix()}"  # a link may lead out of the repository
        return posixpath.relpath(f"{root}/{path}", posixpath.dirname(f"{root}/{here}"))


def _with_mentions(
    document: Document, here: str, edits: list[Edit], moved_to: Callable[[str], tuple[str, str] | None]
) -> list[Edit]:
    """Return the edits, with one for each mention of a moved file. Agents name a note more often than they link it."""
    mentions = []
    for match in re.finditer(MENTION, document.text):
        if (move := moved_to(match[0])) and not any(match.start() < e.end and e.start < match.end() for e in edits):
            old, new = move
            new = posixpath.basename(new) if "/" not in match[0] else new if match[0] == old else path_from(here, new)
            mentions += [Edit(*match.span(), new)] if new != match[0] else []
    return edits + mentions


def _edges(memory: Memory, source: str) -> Iterator[Edge]:
    yield from memory.graph.edges(source)
    if source in memory.host.importers:
        for link in map(Link._make, memory.host.files[source].imports):
            if (target := memory.host.import_target(source, link.target)) in memory.snapshot.files:
                yield Edge(source, link, target)


def _concerned(memory: Memory, moves: Mapping[str, str]) -> list[str]:
    """Return the files that may point at a moved one, or at a note whose name it takes. A source is never edited."""
    stems = {stem_of(path) for move in moves.items() for path in move}
    names = stems | {f"{stem}.md" for stem in stems}
    return [
        path
        for path, references in memory.references.items()
        if memory.places[path].role != Role.SOURCE
        and (
            path in moves
            or not moves.keys().isdisjoint(memory.graph.targets.get(path, ()))
            or not names.isdisjoint(references.mentions)
            or any(target.rpartition("/")[2] in names or label in names for _, target, *_, label in references.links)
        )
    ]
