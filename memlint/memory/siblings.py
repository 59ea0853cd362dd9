"""Pages that look alike by design: each tells of its own source file, or of its own event."""

import posixpath
import re
from collections.abc import Callable
from functools import cache, partial

from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.pairs import Pair
from memlint.notes.fields import TYPES
from memlint.notes.records import is_dated
from memlint.notes.words import fold
from memlint.storage.layout import stem_of

_NAMES_A_SUBJECT = (
    r"(?i)(?:source|file|path|url|resource|doi|arxiv|video|repo)s?(?:[-_ ]?(?:file|path|url|id)s?)?"
    r"|(?:event[-_ ]?|meeting[-_ ]?)?date|published|year"
)


def are_siblings(memory: Memory, pair: Pair) -> bool:
    """Return whether each of two pages names something that it is about, and the other doesn't."""
    is_the_latest_of_a_series = any(map(is_dated, pair)) and any("latest" in stem_of(path).lower() for path in pair)
    if is_the_latest_of_a_series or _are_one_for_each_folder(memory, pair):
        return True
    first, second = (memory.notes[path].title for path in pair)
    if first and first == second:
        return False
    ours, theirs = map(_subjects_in(memory), pair)
    return any(ours[kind] - theirs[kind] and theirs[kind] - ours[kind] for kind in ours.keys() & theirs.keys())


def _are_one_for_each_folder(memory: Memory, pair: Pair) -> bool:
    """Return whether two pages are as `projects/a/status.md` and `projects/b/status.md`."""
    (*above, _, name), (*other_above, _, other_name) = (f"/{path}".split("/") for path in pair)
    store = memory.places[pair[0]].store
    return (
        (above, name) == (other_above, other_name) and store is not None and len("/".join(above[1:])) > len(store.root)
    )


@once_per_memory
def _subjects_in(memory: Memory) -> Callable[[str], dict[str, set[str]]]:
    return cache(partial(_subjects, memory))


def _subjects(memory: Memory, path: str) -> dict[str, set[str]]:
    note = memory.notes[path]
    # An agent's note says where and when it learnt its fact, and it may learn one twice.
    keys = () if note.type in TYPES and note.description else note.fields
    subjects = {
        key: set(note.listed(key) or [str(note.fields[key])])
        for key in keys
        if note.fields[key] and re.fullmatch(_NAMES_A_SUBJECT, key)
    }
    cited = memory.claims[path].cited_paths
    named = f" {fold(f'{stem_of(path)} {note.name} {note.title}')} " if cited else ""
    subjects[""] = {file for file in cited if f" {fold(posixpath.basename(file).partition('.')[0])} " in named}
    return subjects
