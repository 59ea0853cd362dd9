"""Globs as in .gitignore, with braces."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby

_MAX_EXPANSIONS = 256


def glob_regex(globs: Iterable[str]) -> str:
    """Return one pattern for `re.match`. The last glob that matches decides, and `./` is the root.

    It is plain text, so that a cache can hold it and spare a hook the import.
    """
    pattern = "(?!)"
    for is_wanted, run in groupby((part for glob in globs for part in _parts(glob)), key=lambda part: part[1]):
        either = "|".join(f"(?:{regex})" for regex, _ in run)
        pattern = f"(?:{either}|{pattern})" if is_wanted else f"(?!{either}){pattern}"
    return pattern


def _parts(glob: str) -> Iterator[tuple[str, bool]]:
    """Yield the regular expression of each of a glob's spellings, and whether it includes or excludes."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    # A whole name in brackets is more likely a web framework's folder, as in `app/[id]/`, than a set of letters.
    literal = re.sub(r"(?<![^/])\[+[.\w]{2,}\]+(?=[/.]|$)", lambda name: re.sub(r"[\[\]]", r"\\\g<0>", name[0]), glob)
    for expanded in _expand_braces(literal):
        with suppress(ValueError, re.error):  # gitignore, too, lets a malformed pattern match nothing
            # To git, `src/*` covers what is in the folders that it matches. To pathspec it doesn't.
            spelt = re.sub(r"^(!?)\./", r"\1/", expanded + "*" * expanded.endswith("/*"))
            regex, include = GitIgnoreBasicPattern.pattern_to_regex(spelt)
            if regex is not None:
                yield re.compile(regex).pattern, bool(include)


def _expand_braces(glob: str) -> list[str]:
    done: list[str] = []
    pending = [glob]
    while pending and len(done) + len(pending) <= _MAX_EXPANSIONS:
        current = pending.pop()
        if braces := re.search(r"\{([^{}]*,[^{}]*)\}", current):
            pending += [current[: braces.start()] + part + current[braces.end() :] for part in braces[1].split(",")]
        else:
            done.append(current)
    return done
