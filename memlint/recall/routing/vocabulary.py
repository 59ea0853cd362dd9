"""Words and files that turn up in every project, and so show nothing about this one."""

import re
from collections.abc import Iterable

from memlint.notes.words import STOP_WORDS, words
from memlint.storage.layout import is_instructions

# A large store shows by itself which words are common. A small one can't.
EVERYDAY_WORDS = STOP_WORDS | frozenset(
    """add added adding adds always anything bug bugs change changed changes changing check chore code continue create
    doc docs don edit editing everything explain feat feature file files find fix fixed fixes fixing get give go good
    hello help hi implement issue know like look make need needs never new next no not note notes now ok okay one
    please project read refactor remove run see show something sure tell test tests thank thanks thing things think
    touching try update updated updates use used uses using want way wip work working works write writing yes""".split()
)
_BOILERPLATE = (
    r"(?i)(?:^|/)(?:(?:readme|changelog|license|contributing)(?:\.\w+)?|\.git\w+|package\.json"
    r"|pyproject\.toml|cargo\.toml|go\.(?:mod|sum)|settings\.json|[^/]*[.-]lock(?:\.\w+)?)$"
)


def is_distinctive(term: str) -> bool:
    return not all(word in EVERYDAY_WORDS or word.isdigit() for word in term.split())


def distinctive_stems(text: str) -> set[str]:
    from memlint.notes.terms import stem

    return set(map(stem, filter(is_distinctive, words(text)))) - {""}


def distinctive_paths(paths: Iterable[str]) -> list[str]:
    """Return the paths without changelogs, lock files and their like, unless nothing else changed."""
    paths = list(paths)
    return [path for path in paths if not (re.search(_BOILERPLATE, path) or is_instructions(path))] or paths
