"""Matching files against globs, whose patterns are cached."""

import re
from collections.abc import Iterable, Sequence

from memlint.notes.globs import glob_regex
from memlint.storage.cache import Cache

_NOT_LITERAL = r"^!?\./|\{.*\}|\[.*\]|[*?/\\]"


def matching(cache: Cache, globs: Sequence[str], files: Iterable[str]) -> list[str]:
    """Return those of the files that the globs match."""
    # Compiling a pattern is slow, and the plain text in a glob rules out nearly every file.
    literals = [max(re.split(_NOT_LITERAL, glob), key=len) for glob in globs]
    files = list(files)
    likely = {file for literal in literals for file in files if literal in file}
    if not likely:
        return []
    regexes, key = cache.table("globs"), "\n".join(globs)
    if (regex := regexes.get(key)) is None:
        regexes.add({key: (regex := glob_regex(globs))}, [key])
    return list(filter(re.compile(regex).match, filter(likely.__contains__, files)))
