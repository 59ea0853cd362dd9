"""Which notes an agent can find its way to, from an index or from its instructions."""

import posixpath
import re
from collections.abc import Iterator

from memlint.memory.memory import Memory, once_per_memory
from memlint.storage.layout import HOST_LOADED, STEERING, Role, Store, stem_of

_CATALOGUE = r"(?i)(?:^|/)[\w.-]*(?:index|catalog(?:ue)?|manifest|registry|toc|nav|pages)[\w-]*\.(?:ya?ml|json)$"


@once_per_memory
def catalogues(memory: Memory) -> list[str]:
    """Return the indexes that are kept as data."""
    roots = {store.root for store in memory.stores}
    return [path for path in memory.other_files if re.search(_CATALOGUE, path) and posixpath.dirname(path) in roots]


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


def _own_folder(memory: Memory, path: str) -> str:
    """Return the name of the folder that a note has within its store, with its slash."""
    store, folder = memory.places[path].store, posixpath.dirname(path)
    return "" if store is None or folder == store.root else f"{posixpath.basename(folder)}/"


def _names_in_indexes(memory: Memory, reached: set[str]) -> set[str]:
    listings = (memory.document(path).text for path in reached.intersection(memory.with_role(Role.INDEX, *HOST_LOADED)))
    named = {word for text in listings for word in re.findall(r"(?<![\w-])[\w-]+/(?![\w/])|\w+(?:[-_]\w+)+", text)}
    return named.union(*(_named_in(memory, path) for path in catalogues(memory))) - {""}


def _spread(memory: Memory, reached: set[str], frontier: set[str]) -> None:
    graph = memory.graph
    while frontier and not reached >= graph.targets.keys():
        sources = frontier & graph.targets.keys()
        found = set[str]().union(*map(graph.targets.__getitem__, sources))
        for source in sources:
            for mention in memory.references[source].mentions:
                found.update(graph.by_stem.get(mention[:-3], ()))
        frontier = found - reached
        reached |= found
