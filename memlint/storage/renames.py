"""Which note became which. Git's measure takes a short note that moved and changed for two, so notes have their own."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from memlint.git.log import Change
from memlint.notes.document import Document
from memlint.notes.fields import text_field
from memlint.notes.limits import Unreadable
from memlint.storage.conflicts import is_conflict_copy
from memlint.storage.layout import is_markdown, scope_of

ContentIds = Mapping[str, str]  # path -> content id
Read = Callable[[str], bytes | None]  # a content id's bytes, if this clone has them

_SHARED = 0.4  # of the lighter note's weight
_BOILERPLATE = 20  # a line that more new notes than this hold tells none of them apart


class NoteWording(NamedTuple):
    name: str
    lines: dict[str, int]  # its description and the lines of its body, each with its weight


def find_renames(removed: ContentIds, added: ContentIds, read: Read) -> dict[str, str]:
    """Return old paths and their new ones: by content id, then `name`, then file name, then shared lines."""
    old, new = ({path: files[path] for path in sorted(files) if _can_move(path)} for files in (removed, added))
    wording = cache(lambda blob: read_wording(read(blob)))
    renames: dict[str, str] = {}

    def pair(found: Mapping[str, str]) -> None:
        renames.update(found)
        for source, path in found.items():
            del old[source], new[path]

    pair(_alike(old, new, lambda path, blob: (blob, posixpath.basename(path).casefold())))
    pair(_alike(old, new, lambda path, blob: blob))
    pair(_alike(old, new, lambda path, blob: (name := wording(blob).name) and (name, scope_of(path)), unique=True))
    pair(_alike(old, new, lambda path, blob: (posixpath.basename(path), scope_of(path)), unique=True))
    if old and new:
        pair(_by_lines(*({path: wording(blob).lines for path, blob in files.items()} for files in (old, new))))
    return renames


def with_renames(
    changes: Iterable[Change], find: Callable[[ContentIds, ContentIds], Mapping[str, str]]
) -> list[Change]:
    """Return the changes with markdown paired as `find` pairs it. Other files keep git's pairs."""
    kept, removed, added = [], {}, {}
    for change in changes:
        is_edit = change.old and not change.frees_path
        if is_edit or not (is_markdown(change.path) and is_markdown(change.old_path)):
            kept.append(change)
            continue
        if change.old:
            removed[change.old_path] = Change(change.old_path, change.old, "", "", change.was_symlink)
        if change.new:
            added[change.path] = change.new
    renames = find({path: change.old for path, change in removed.items()}, added) if removed and added else {}
    kept += [removed.pop(old)._replace(path=new, new=added.pop(new), source=old) for old, new in renames.items()]
    return [*kept, *(Change(path, "", blob) for path, blob in added.items()), *removed.values()]


def read_wording(data: bytes | None) -> NoteWording:
    try:
        document = Document("", data or b"")
        name, description = (text_field(document.header.fields, key) for key in ("name", "description"))
    except Unreadable:
        return NoteWording("", {})
    weights = {line: len(line) for line in map(str.strip, document.body.split("\n")) if line}
    # No two notes of a store may have one description, so it counts for as much as all the rest.
    return NoteWording(name, weights | ({description: max(1, sum(weights.values()))} if description else {}))


def _can_move(path: str) -> bool:
    return is_markdown(path) and not is_conflict_copy(path)


def _alike(
    old: ContentIds, new: ContentIds, key: Callable[[str, str], Hashable], unique: bool = False
) -> dict[str, str]:
    """Pair the files that have the same key. With `unique`, a key that several of them share pairs none."""
    groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((old, new) if old and new else ()):
        for path, blob in files.items():
            groups[key(path, blob)][side].append(path)
    usable = (sides for key, sides in groups.items() if key and not (unique and len(sides[0]) + len(sides[1]) > 2))
    return {source: path for sides in usable for source, path in zip(*sides, strict=False)}


def _by_lines(old: Mapping[str, dict[str, int]], new: Mapping[str, dict[str, int]]) -> dict[str, str]:
    holders = defaultdict(list)
    for path, lines in new.items():
        for line in lines:
            holders[line].append(path)
    scored = []
    for source, lines in old.items():
        shared = Counter[str]()
        for line, weight in lines.items():
            if len(holders[line]) <= _BOILERPLATE:
                shared.update(dict.fromkeys(holders[line], weight))
        for path, size in shared.items():
            scored.append((size / min(sum(lines.values()), sum(new[path].values())), source, path))
    renames: dict[str, str] = {}
    taken = set()
    for score, source, path in sorted(scored, reverse=True):
        if score >= _SHARED and source not in renames and path not in taken:
            renames[source] = path
            taken.add(path)
    return renames
