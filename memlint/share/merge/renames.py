"""Telling where notes went, and pointing links after them."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping

from memlint.git.trees import Objects, Tree
from memlint.memory.graph import stem_of
from memlint.notes.edits import apply_edits
from memlint.notes.limits import Unreadable
from memlint.notes.links import LINK, WIKILINK, Link, links, retarget
from memlint.share.paths import MemoryPaths
from memlint.storage.layout import ARCHIVE, CONFLICT, is_markdown
from memlint.storage.tables import open_document

_SHARED = 0.4  # of the lighter note's weight
_BOILERPLATE = 20  # a line that more new notes than this hold tells none of them apart


def find_renames(objects: Objects, paths: MemoryPaths, old: Tree, new: Tree) -> dict[str, str]:
    """Old paths to new ones: by content id, by name into or out of the archive, and then by shared lines."""
    removed, added = (
        [path for path in sorted(one.keys() - other.keys()) if is_markdown(path) and paths.role(path) != CONFLICT]
        for one, other in ((old, new), (new, old))
    )
    if not (removed and added):
        return {}
    by_id = {new[path].id: path for path in added}
    by_name = {(posixpath.basename(path), paths.role(path) == ARCHIVE): path for path in added}
    sources: dict[str, str] = {}
    for path in removed:
        if twin := by_id.get(old[path].id) or by_name.get((posixpath.basename(path), paths.role(path) != ARCHIVE)):
            sources.setdefault(twin, path)
    if unpaired := sorted(set(removed) - set(sources.values())):
        before = {path: objects.read(old[path]) for path in unpaired}
        sources |= _by_likeness(before, {path: objects.read(new[path]) for path in added if path not in sources})
    return {source: path for path, source in sources.items()}


def statements(data: bytes | None) -> dict[str, int]:
    """What a note says, without the frontmatter that all notes share, and the weight of each line."""
    try:
        document = open_document("", data or b"")
        description = str(document.header.fields.get("description") or "")
    except Unreadable:
        return {}
    weights = {line: len(line) for line in map(str.strip, document.body.split("\n")) if line}
    # No two notes of a store may have one description, so it counts for as much as all the rest.
    return weights | ({description: max(1, sum(weights.values()))} if description else {})


def linked_path(source: str, link: Link) -> str:
    """Where a link leads if it is read from its own folder, as nearly all are."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), link.target))
    return path if is_markdown(path) or link.kind == LINK else f"{path}.md"


def follow_renames(path: str, data: bytes, moves: Mapping[str, str]) -> bytes:
    if not (moves and is_markdown(path)):
        return data
    try:
        document = open_document(path, data)
        moved = [(link, moves[old]) for link in links(document) if (old := linked_path(path, link)) in moves]
    except Unreadable:
        return data
    edits = []
    for link, new in moved:
        if link.kind == LINK:
            edits.append(retarget(document, link, posixpath.relpath(f"/{new}", posixpath.dirname(f"/{path}"))))
        elif link.kind == WIKILINK:
            edits.append(retarget(document, link, stem_of(new)))
    return apply_edits(data, filter(None, edits))


def _by_likeness(old: Mapping[str, bytes | None], new: Mapping[str, bytes | None]) -> dict[str, str]:
    removed, added = ({path: statements(data) for path, data in files.items()} for files in (old, new))
    holders = defaultdict(list)
    for path, lines in added.items():
        for line in lines:
            holders[line].append(path)
    scored = []
    for source, lines in removed.items():
        shared = Counter[str]()
        for line, weight in lines.items():
            if len(holders[line]) <= _BOILERPLATE:
                shared.update(dict.fromkeys(holders[line], weight))
        for path, size in shared.items():
            scored.append((size / min(sum(lines.values()), sum(added[path].values())), source, path))
    sources: dict[str, str] = {}
    for score, source, path in sorted(scored, reverse=True):
        if score >= _SHARED and path not in sources and source in removed:
            sources[path] = source
            del removed[source]
    return sources
