"""Which notes an agent can find its way to, from an index or from its instructions."""

import posixpath
import re
from collections.abc import Iterator

from memlint.memory.affected_files import linking_files
from memlint.memory.memory import Memory, once_per_memory
from memlint.storage.layout import HOST_LOADED, STEERING, Role, Store, stem_of

_NAMING = HOST_LOADED | {Role.INDEX}  # the roles in which a note's bare name leads to it
_CATALOGUE = r"(?i)(?:^|/)[\w.-]*(?:index|catalog(?:ue)?|manifest|registry|toc|nav|pages)[\w-]*\.(?:ya?ml|json)$"


@once_per_memory
def catalogues(memory: Memory) -> list[str]:
    """Return the indexes that are kept as data."""
    roots = {store.root for store in memory.stores}
    return [path for path in memory.other_files if posixpath.dirname(path) in roots and re.search(_CATALOGUE, path)]


def catalogued(memory: Memory, catalogue: str) -> Iterator[tuple[int, str]]:
    """Yield the values in a catalogue, with their lines. Any may name a page."""
    for number, line in enumerate(
        (memory.snapshot.read(catalogue) or b"").decode("utf-8-sig", "replace").split("\n"), 1
    ):
        values = re.split(r"""[,"'\[\]{}]|:\s|(?:^|\s)- """, re.sub(r"(?:^|\s)#.*", "", line))
        yield from ((number, value.strip()) for value in values if value.strip())


def index_of(memory: Memory, store: Store) -> str | None:
    """Return a store's index, or else a catalogue that lists at least half of its notes."""
    return store.index_path or _chief_catalogues(memory).get(store.root)


@once_per_memory
def _chief_catalogues(memory: Memory) -> dict[str, str]:
    def lists_most(path: str) -> bool:
        notes = [note for note in memory.with_role(Role.NOTE) if note.startswith(path[: path.rfind("/") + 1])]
        named = _named_in(memory, path)
        return 2 * sum(stem_of(note) in named for note in notes) >= len(notes)

    return {posixpath.dirname(path): path for path in filter(lists_most, catalogues(memory))}


def _named_in(memory: Memory, catalogue: str) -> set[str]:
    return {posixpath.basename(value).removesuffix(".md") for _, value in catalogued(memory, catalogue)}


@once_per_memory
def reachable(memory: Memory) -> set[str]:
    """Return the files that a chain of links or mentions leads to."""
    targets = memory.graph.targets
    roots = {store.index_path for store in memory.stores if store.index_path in targets}
    sidebars = (path for path in memory.with_role(Role.INDEX) if stem_of(path).lower() == "_sidebar")
    reached = {*filter(None, roots), *sidebars, *memory.host.supplements, *memory.with_role(*STEERING)}
    _spread(memory, reached, set(reached))
    # An index may name a note without its ".md", or name its whole folder.
    indexed = (paths for place, paths in memory.by_place.items() if place.store and index_of(memory, place.store))
    if unreached := {path for paths in indexed for path in paths if path in targets} - reached:
        named = _names_in_indexes(memory, reached)
        found = {
            path
            for path in unreached
            if not named.isdisjoint((stem_of(path), memory.notes[path].name, _own_folder(memory, path)))
            or posixpath.dirname(path) in reached
        }
        reached |= found
        _spread(memory, reached, found)
    return reached


def is_in_its_index(memory: Memory, path: str) -> bool:
    """Return whether a note's store's index, or a supplement to that, links to it."""
    index = (store := memory.places[path].store) and store.index_path
    own = (index, *(other for other, extended in memory.host.supplements.items() if extended == index))
    return any(path in memory.graph.targets_of(file) for file in own if file and file in memory.graph.sources)


def may_reach_less(before: Memory, after: Memory) -> bool:
    """Return False if all that was `reachable` before the change that is asked about surely still is."""
    if not after.asked_about.isdisjoint((*catalogues(before), *catalogues(after))):
        return True
    sources = filter(before.graph.sources.__contains__, linking_files(after))
    return not all(_leads_as_far(before, after, path) for path in sources)


def _leads_as_far(before: Memory, after: Memory, path: str) -> bool:
    if after.readable.get(path) != before.places[path] or before.notes[path].name != after.notes[path].name:
        return False
    old, new = ({*each.graph.targets_of(path), *each.references[path].mentions} for each in (before, after))
    if before.places[path].role in _NAMING and before.snapshot.files[path] != after.snapshot.files[path]:
        return old <= new and _names_in(before, path) <= _names_in(after, path)
    return old <= new


def _own_folder(memory: Memory, path: str) -> str:
    """Return the name of the folder that a note has within its store, with its slash."""
    store, folder = memory.places[path].store, posixpath.dirname(path)
    return "" if store is None or folder == store.root else f"{posixpath.basename(folder)}/"


def _names_in_indexes(memory: Memory, reached: set[str]) -> set[str]:
    named = (_names_in(memory, path) for path in reached.intersection(memory.paths_with_role(*_NAMING)))
    return set[str]().union(*named, *(_named_in(memory, path) for path in catalogues(memory))) - {""}


def _names_in(memory: Memory, path: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])[\w-]++/(?![\w/])|\b\w+(?:[-_]\w+)+", memory.document(path).text))


def _spread(memory: Memory, reached: set[str], frontier: set[str]) -> None:
    graph = memory.graph
    while frontier and not reached >= graph.targets.keys():
        sources = frontier & graph.targets.keys()
        found = set[str]().union(*map(graph.targets.__getitem__, sources))
        references = memory.references.among(sources)
        for source in sources:
            for mention in references[source].mentions:
                found.update(graph.by_stem.get(mention[:-3], ()))
        frontier = found - reached
        reached |= found
