"""The notes whose own `paths` cover a file."""

from collections.abc import Sequence
from typing import NamedTuple

from memlint.memory.citations import covered
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.recall.routing.candidates import Candidates


class Decision(NamedTuple):
    memory: Memory  # the project's or the personal one: `memory.document(path)` has the text
    path: str


def decisions_for(view: View, file: str) -> list[Decision]:
    """Return the decisions in force that govern a file, given from the project's root."""
    decisions = []
    for candidates in map(Candidates, view.with_notes):
        governing = (path for path in governed(candidates, [file]) if candidates.notes[path].type == "decision")
        decisions += [Decision(candidates.memory, path) for path in governing if candidates.allows(path)]
    return decisions


def governed(candidates: Candidates, files: Sequence[str]) -> dict[str, str]:
    """Return, for each note whose `paths` match, the first of the files that they do."""
    declaring = (path for path, note in candidates.notes.items() if "paths" in note.fields)
    return {path: found[0] for path in declaring if (found := covered(candidates.memory, path, files))}
