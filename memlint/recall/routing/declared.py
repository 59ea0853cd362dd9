"""The notes whose own `paths` cover a file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.recall.routing.candidates import Candidates, with_personal
from memlint.storage.cache import Cache

_NOT_LITERAL = r"\{.*\}|\[.*\]|[*?/\\]"


class Decision(NamedTuple):
    memory: Memory  # the project's or the personal one: `memory.document(path)` has the text
    path: str


def decisions_for(memory: Memory, file: str) -> list[Decision]:
    """The decisions in force that govern a file, given from the project's root."""
    decisions = []
    for candidates in map(Candidates, with_personal(memory)):
        governing = (path for path in governed(candidates, [file]) if candidates.notes[path].type == "decision")
        decisions += [Decision(candidates.memory, path) for path in governing if candidates.allows(path)]
    return decisions


def governed(candidates: Candidates, files: Sequence[str]) -> dict[str, str]:
    """For each note whose `paths` match, the first of the files that they do."""
    cache = candidates.memory.workspace.cache
    declaring = {path: note.listed("paths") for path, note in candidates.notes.items() if "paths" in note.fields}
    return {path: file for path, globs in declaring.items() if (file := first_match(cache, globs, files))}


def first_match(cache: Cache, globs: Sequence[str], files: Sequence[str]) -> str | None:
    globs = [re.sub(r"^\./", "/", glob) for glob in globs]
    # Compiling a pattern is slow, and the plain text in a glob rules out nearly every file.
    literals = [max(re.split(_NOT_LITERAL, glob), key=len) for glob in globs]
    likely = [file for file in files if any(literal in file for literal in literals)]
    if not likely:
        return None
    regexes, key = cache.table("globs"), "\n".join(globs)
    if key not in regexes.rows:
        from memlint.notes.globs import glob_regex

        regexes.add({key: glob_regex(globs)}, [key])
    return next(filter(re.compile(regexes.rows[key]).match, likely), None)
