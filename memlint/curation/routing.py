"""Routing gaps: pages that nothing sends the agent to, and busy code that no note speaks of."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from datetime import date

from memlint.curation.code import Code
from memlint.curation.items import Item
from memlint.memory.memory import Memory
from memlint.notes.globs import glob_regex
from memlint.notes.text import plural
from memlint.storage.facts import is_dated
from memlint.storage.layout import HOST_LOADED, INSTRUCTIONS, LIVE, NOTE, WIKI, holds_code

_RECENT_DAYS = 90
_BUSY = 8  # commits in that time
_MAX_FILES = 5
_NEEDS_NO_NOTE = r"(?i)(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-])|\.(?:json|toml|xml|mod)$|__init__|version"


def unrouted_pages(memory: Memory) -> Iterator[Item]:
    """One item for each wiki. A page has a route if instructions name it, or it has `paths` or `tags`."""
    routers = memory.with_role(*HOST_LOADED)
    named = {target for path in routers for target in memory.graph.targets[path]}
    mentioned = {name for path in routers for name in memory.references[path].mentions}
    table = min(memory.with_role(INSTRUCTIONS), key=lambda path: (path.count("/"), path != "CLAUDE.md"), default=None)
    for (role, store), paths in memory.by_place.items():
        if not (table and role == NOTE and store and store.profile == WIKI):
            continue
        pages = [
            path
            for path in paths
            if not (path in named or posixpath.basename(path) in mentioned or is_dated(path))
            and not (memory.notes[path].listed("paths") or memory.notes[path].listed("tags"))
        ]
        if pages:
            summary = (
                f"No route names {plural(len(pages), 'page')} of {store.prefix}. Add rows here, or give them `paths`."
            )
            yield Item("routing-gap", table, summary, tuple(sorted(pages)), weight=len(pages))


def unnoted_code(memory: Memory, code: Code) -> Iterator[Item]:
    busy = [
        (path, commits)
        for path, commits in code.busiest(date.fromordinal(max(1, memory.today.toordinal() - _RECENT_DAYS)))
        if commits >= _BUSY and holds_code([path]) and not re.search(_NEEDS_NO_NOTE, path)
    ]
    if not busy:
        return
    notes = memory.with_role(*LIVE)
    cited = {posixpath.basename(cited) for path in notes for cited in memory.references[path].cited_paths}
    governed = re.compile(glob_regex({glob for note in notes.values() for glob in note.listed("paths")}))
    unnoted = [row for row in busy if posixpath.basename(row[0]) not in cited and not governed.match(row[0])]
    for path, commits in unnoted[:_MAX_FILES]:
        summary = f"It changed in {commits} commits in {_RECENT_DAYS} days, and no note cites or governs it."
        command = ("add", "--type", "decision", "--set", f"paths={path}", "--description", "...")
        yield Item("routing-gap", path, summary, command=command, weight=commits)
