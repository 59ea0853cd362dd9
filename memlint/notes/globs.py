"""Globs as the host matches them: like gitignore, with braces."""

from __future__ import annotations

import re
from collections.abc import Iterable

_MAX_EXPANSIONS = 256


def glob_regex(globs: Iterable[str]) -> str:
    """One pattern for `re.match`. It is plain text, so a cache can hold it and spare a hook the import."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    wanted: list[str] = []
    excepted: list[str] = []
    for glob in globs:
        for expanded in _expand_braces(glob):
            try:
                regex, include = GitIgnoreBasicPattern.pattern_to_regex(expanded)
                re.compile(regex or "")
            except (ValueError, re.error):  # gitignore, too, lets a malformed pattern match nothing
                continue
            if regex is not None:
                (wanted if include else excepted).append(f"(?:{regex})")
    if not wanted:
        return "(?!)"
    return (f"(?!{'|'.join(excepted)})" if excepted else "") + f"(?:{'|'.join(wanted)})"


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
