"""Notes that a change bears on without touching them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlint.memory.citations import Citations
from memlint.memory.memory import Memory
from memlint.notes.globs import glob_regex
from memlint.notes.secrets import mask
from memlint.storage.layout import HOST_LOADED, NOTE

_WORTH_A_LOOK = 0.4  # below the bar of `similar-topic`: a reviewer can dismiss a guess at a glance
_NEIGHBOURS = 3


class Neighbour(NamedTuple):
    """A new note, beside one that may say the same."""

    path: str
    description: str
    other: str
    other_description: str
    score: float  # 1 for a duplicate


class Citing(NamedTuple):
    path: str
    code: list[str]  # the changed files that it cites, or governs through `paths`


def neighbours(memory: Memory, arrivals: Collection[str]) -> list[Neighbour]:
    scores: dict[tuple[str, str], float] = {}
    for store in memory.similarities if arrivals else ():
        scores |= store.similar | {duplicate.pair: 1 for duplicate in store.duplicates}
    found: dict[str, list[Neighbour]] = {}
    for pair in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        path, other = pair if pair[0] in arrivals else pair[::-1]
        if path in arrivals and scores[pair] >= _WORTH_A_LOOK:
            ours, theirs = (mask(memory.notes[p].description or memory.notes[p].title) for p in (path, other))
            found.setdefault(path, []).append(Neighbour(path, ours, other, theirs, round(min(1, scores[pair]), 2)))
    return [neighbour for path in sorted(found) for neighbour in found[path][:_NEIGHBOURS]]


def citing(memory: Memory, project: Memory, changed: Collection[str]) -> Iterator[Citing]:
    """The notes of `memory` that speak of the `changed` files, which are among those of `project`."""
    citations = Citations(project)
    names = set(map(posixpath.basename, changed))
    for path, note in memory.with_role(NOTE, *HOST_LOADED).items() if changed else ():
        if note.type == "session" or note.status == "superseded":
            continue
        cited = (cited for cited, *_ in memory.references[path].cited if posixpath.basename(cited) in names)
        meanings = (citations.present(path, written) for written in cited)
        code = {meant[0] for meant in meanings if len(meant) == 1 and meant[0] in changed}
        if memory.places[path].role == NOTE and (globs := note.listed("paths")):
            code.update(filter(re.compile(glob_regex(globs)).match, changed))
        if code:
            yield Citing(path, sorted(code))
