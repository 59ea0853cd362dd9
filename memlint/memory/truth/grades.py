"""How much a piece of evidence counts: by the file that it is in, and by what the code does there."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from memlint.notes.claims.claim import LISTED, Claim, Kind


class Grade(IntEnum):
    """Where evidence is, the best first. A claim is broken once its evidence has dropped a grade."""

    CITED = 0  # in a file that its sentence names; for a path, the file itself
    CODE = 1
    SECONDARY = 2  # in a test or a sample, where a name may outlive the thing
    NOWHERE = 3


class Strength(IntEnum):
    DECLARED = 0  # by a keyword, so it is surely the project's own
    DEFINED = 1  # as a key, a field, a flag or a variable of the environment
    USED = 2
    QUOTED = 3  # among other words, in a string
    HINTED = 4  # too little to make a claim, but enough to keep one from being called broken


class Evidence(NamedTuple):
    """Ordered with the best first."""

    grade: int
    strength: int
    path: str
    line: int = 0  # 0 for a file or folder as a whole

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


_FOREIGN = r"(?:^|/)(?:node_modules|site-packages|vendor|third_party|dist|coverage|\.obsidian|\.yarn)/"
_NOT_CODE = (
    r"(?i)\.(?:mdx?|mdc|rst|adoc|png|jpe?g|gif|webp|ico|svg|pdf|zip|gz|woff2?|ttf|mp[34]|wav|bin|lockb?|sum|map|[ct]sv|"
    r"jsonl|ndjson|sarif|log|snap|patch|diff|bak|backup|old|orig|pyc|min\.js|min\.css|md\.\w+)$|"
    rf"[-.]lock\.(?:json|yaml)$|{_FOREIGN}|\.pnp\.|"
    r"(?:^|/)(?!requirements|cmake)[^/]*\.txt$|\d{4}-\d\d-\d\d[^/]*\.json$"
)
_SECONDARY = (
    r"(?i)(?:^|/)[._]*(?:tests?|specs?|e2e|evals?|fixtures?|testdata|mocks?|snapshots?|examples?|docs?|archived?|"
    r"backups?|migrations|[\w.-]+[.-]tests?)_*/"
    r"|(?:^|/)test_[^/]*$|[._-](?:tests?|spec|stories)\.\w+$|(?-i:[a-z]Tests?)\.\w+$|\.bats$|\.env\.\w+$"
)
_SCRIPT_FILES = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), r"package\.json"),
    "make": r"(?:gnu)?makefile.*|.*\.mk",
    "just": r"\.?justfile|.*\.just",
    "task": r"taskfile.*\.ya?ml",
    "rake": r"rakefile|.*\.rake",
    "poe": r"pyproject\.toml",
    "deno": r"deno\.jsonc?",
    "mise": r"\.?mise\.toml",
    "composer": r"composer\.json",
}
_MANIFESTS = (
    r"(?:package|composer|deno|global)\.json|(?:pyproject|cargo|\.?mise|libs\.versions)\.toml|requirements.*\.txt|"
    r"setup\.(?:py|cfg)|pipfile|go\.mod|gemfile|.*\.(?:gemspec|[cf]sproj|props)|pom\.xml|build\.gradle(?:\.kts)?|"
    r"(?:pubspec|pnpm-workspace|environment|(?:docker-)?compose.*)\.ya?ml|mix\.exs|dockerfile.*|\.tool-versions"
    r"|\.nvmrc|\.(?:node|python|ruby)-version"
)


@lru_cache(2**16)
def is_code(path: str) -> bool:
    """Return whether a file can bear a claim out, as prose, logs, lock files and other projects' code can't."""
    return re.search(_NOT_CODE, path) is None


@lru_cache(2**16)
def is_foreign(path: str) -> bool:
    """Return whether a file or folder is another project's code, or a build's."""
    return re.search(_FOREIGN, f"{path}/") is not None


@lru_cache(2**16)
def is_secondary(path: str) -> bool:
    return re.search(_SECONDARY, path) is not None


def special_files(claim: Claim) -> str:
    """Return a pattern for the names of the only files that can bear a claim out, or "" if any can."""
    return _SCRIPT_FILES[claim.detail] if claim.kind == Kind.COMMAND else _MANIFESTS * (claim.kind == Kind.VERSION)


def grade_of(claim: Claim, path: str) -> Grade:
    """Return the grade that evidence would have in a file's text. A claim with `files` is looked for only in those."""
    for file in claim.files:
        if path.endswith(file) and path[-len(file) - 1 : -len(file)] in ("", "/"):
            return Grade.CITED
    return Grade.NOWHERE if claim.files or claim.kind in (Kind.QUOTE, *LISTED) else _grade(path, special_files(claim))


def listing_grade(claim: Claim, path: str) -> Grade:
    """Return the grade of the evidence that a file or folder gives by its name alone."""
    return Grade.CITED if claim.kind in LISTED else grade_of(claim, path)


def readings(claim: Claim) -> list[Claim]:
    """Return a claim as one about its files and, unless it quotes them, as one about the code at large."""
    return [claim, claim._replace(files=())] if claim.files and claim.kind != Kind.QUOTE else [claim]


def best_grade(claim: Claim) -> Grade:
    return Grade.CITED if claim.files or claim.kind in LISTED else Grade.CODE


@lru_cache(2**16)
def _grade(path: str, only: str) -> Grade:
    if only and not re.fullmatch(only, path.rpartition("/")[2].lower()):
        return Grade.NOWHERE
    return Grade.SECONDARY if is_secondary(path) else Grade.CODE
