"""The notes whose own `paths` cover a file."""

from collections.abc import Sequence

from memlint.memory.citations import covered
from memlint.recall.routing.candidates import Candidates


def governed(candidates: Candidates, files: Sequence[str]) -> dict[str, str]:
    """Return, for each note whose `paths` match, the first of the files that they do."""
    declaring = candidates.with_field("paths") if files else ()
    return {path: found[0] for path in declaring if (found := covered(candidates.memory, path, files))}
