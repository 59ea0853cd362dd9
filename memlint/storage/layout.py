"""The parts that files play in memory, and the stores that they are in."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from memlint.hosts import HOST
from memlint.hosts.agents import INSTRUCTION_FILES, LAUNCH_FILES, PROCEDURE_FOLDERS, RULE_FOLDERS
from memlint.notes.limits import MARKDOWN

# Profiles: what a kind of store asks of its notes.
MEMORY = "memory"  # the host's: frontmatter with a name, a description and a type
WIKI = "wiki"  # frontmatter is optional, and checked where it is present
PLAIN = "plain"  # no frontmatter is expected


class Role(StrEnum):
    INSTRUCTIONS = "instructions"  # such as AGENTS.md
    RULE_FILE = "rule"  # in an agent's folder of rules
    PROCEDURE = "procedure"  # a skill, a subagent or a command
    IMPORTED = "imported"  # outside any store, but pulled in by instructions
    INDEX = "index"  # a store's index, or a sub-index
    NOTE = "note"
    LOG = "log"  # a dated entry or a running log
    GUIDE = "guide"  # a store's README or inbox
    SOURCE = "source"
    MATERIAL = "material"  # lies among memory, and is none: a template, a raw copy, a vendored skill or a backup
    ARCHIVE = "archive"
    CONFLICT = "conflict"  # the other side's version, left by `sync`


HOST_LOADED = frozenset({Role.INSTRUCTIONS, Role.RULE_FILE, Role.IMPORTED})
STEERING = HOST_LOADED | {Role.PROCEDURE}  # these tell the agent what to do
LIVE = STEERING | {Role.INDEX, Role.NOTE, Role.LOG, Role.GUIDE}
EVERY_ROLE = LIVE | {Role.SOURCE, Role.MATERIAL, Role.ARCHIVE, Role.CONFLICT}

SCOPE_NAME = r"\w(?:[\w.-]{0,98}\w)?"
NO_SCOPE = "-"  # which can name none, so that only the top level is in sight
HOST_INDEX = HOST.files.index_name
SCOPES = "projects"
_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "Gemfile")
CODE_FILE = r"\.(?:py|rs|go|[cm]?[jt]sx?|java|kts?|cs|rb|php|swift|c|cc|cpp|h|dart|scala|exs?|vue|svelte)$"


class Store(NamedTuple):
    root: str  # "" for the repository's root
    profile: str
    index_path: str | None

    @property
    def prefix(self) -> str:
        return f"{self.root}/" if self.root else ""

    @property
    def scope(self) -> str | None:
        return scope_of(self.prefix)

    @property
    def supplement_prefix(self) -> str:
        """Starts the path of each file that holds more lines of its index. See `memory/supplements.py`."""
        return f"{self.prefix}{HOST_INDEX[:-3] if self.index_path == self.prefix + HOST_INDEX else 'index'}+"


class FileRole(NamedTuple):
    role: Role
    store: Store | None = None

    @property
    def is_in_agent_store(self) -> bool:
        """Whether it is in a store where an agent notes one fact at a time. A wiki's pages are composed."""
        return self.store is not None and self.store.profile == MEMORY

    def is_supplement(self, path: str) -> bool:
        """Whether the file that has this role holds more lines of its store's index."""
        return self.role == Role.INDEX and self.store is not None and path.startswith(self.store.supplement_prefix)

    @property
    def is_a_page(self) -> bool:
        """Whether it is in a wiki, which may be about anything, and is read by links and search."""
        return self.store is not None and self.store.profile == WIKI


class Layout(NamedTuple):
    stores: list[Store]
    places: dict[str, FileRole]
    folders: tuple[str, ...] = ()  # the prefixes under which all markdown is memory
    workspaces: tuple[str, ...] = ()  # the prefixes in which an agent such as OpenClaw has its own files

    def is_in_store(self, path: str) -> bool:
        """Return whether a file of any kind lies in a store, or among the sources."""
        is_source = "sources/" in path and path.startswith(f"{scope_prefix(scope_of(path))}sources/")
        return path.startswith(self.folders) or (is_source and bool(self.stores) and not re.search(CODE_FILE, path))


def runs_by_place(places: Mapping[str, FileRole]) -> list[tuple[FileRole, list[str]]]:
    """Return each run of neighbours that have the same place. There are few, however many the files."""
    return [(place, list(paths)) for place, paths in groupby(places, places.__getitem__)]


def paths_by_place(places: Mapping[str, FileRole]) -> dict[FileRole, list[str]]:
    groups: dict[FileRole, list[str]] = {}
    for place, paths in runs_by_place(places):
        groups.setdefault(place, []).extend(paths)
    return groups


def scope_of(path: str) -> str | None:
    parts = path.split("/", 2)
    return parts[1] if len(parts) == 3 and parts[0] == SCOPES else None


def is_markdown(path: str) -> bool:
    return path.endswith(MARKDOWN)


def stem_of(path: str) -> str:
    """Return a markdown file's name, without its folder and its `.md`."""
    name = path[path.rfind("/") + 1 :]
    return name.rpartition(".")[0] or name


def folders_above(path: str) -> Iterator[str]:
    """Yield `a` and `a/b` for `a/b/c`."""
    return (path[: slash.start()] for slash in re.finditer("/", path))


def scope_prefix(scope: str | None) -> str:
    return f"{SCOPES}/{scope}/" if scope and scope != NO_SCOPE else ""


def is_instructions(path: str) -> bool:
    """Return whether an agent would load a file at this path."""
    is_named = path.rpartition("/")[2] in INSTRUCTION_FILES or path in LAUNCH_FILES
    return is_named or any(f"/{folder}" in f"/{path}" for folder in (*RULE_FOLDERS, *PROCEDURE_FOLDERS))


def holds_code(paths: Iterable[str]) -> bool:
    """Return whether these are a code project's files. A few helper scripts don't make one."""
    helpers = (".", "scripts/", "bin/", "tools/", "hooks/", "sources/")
    return any(path in _MANIFESTS or (re.search(CODE_FILE, path) and not path.startswith(helpers)) for path in paths)
