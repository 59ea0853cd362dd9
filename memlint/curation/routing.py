"""Routing gaps: pages that nothing sends the agent to, and busy code that no note speaks of."""

import posixpath
import re
from collections.abc import Iterator

from memlint.curation.items import Item
from memlint.hosts import HOST
from memlint.memory.citations import cited_code, covered
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.records import is_dated
from memlint.notes.text import plural
from memlint.storage.layout import HOST_LOADED, LIVE, WIKI, Role, holds_code

_RECENT_DAYS = 90

_BUSY = 8  # commits in that time
_MAX_FILES = 5
_NEEDS_NO_NOTE = r"(?i)(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-])|\.(?:json|toml|xml|mod)$|__init__|version"


def unrouted_pages(memory: Memory) -> Iterator[Item]:
    """Yield one item for each wiki. A page has a route if instructions name it, or it has `paths` or `tags`."""
    routers = memory.with_role(*HOST_LOADED)
    named = {target for path in routers for target in memory.graph.targets[path]}
    mentioned = {name for path in routers for name in memory.references[path].mentions}
    table = min(
        memory.with_role(Role.INSTRUCTIONS),
        key=lambda path: (path.count("/"), path != HOST.files.instructions),
        default=None,
    )
    for (role, store), paths in memory.by_place.items():
        if not (table and role == Role.NOTE and store and store.profile == WIKI):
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


def unnoted_code(view: View) -> Iterator[Item]:
    memory, code = view.main, view.code
    busy = {
        path: commits
        for path, commits in code.layer.history.busiest_code(memory.today.toordinal() - _RECENT_DAYS)
        if commits >= _BUSY
        and path in code.snapshot.files
        and holds_code([path])
        and not re.search(_NEEDS_NO_NOTE, path)
    }
    notes = memory.with_role(*LIVE) if busy else {}
    noted = {
        file for note in notes for file in (*cited_code(memory, note, code.snapshot), *covered(memory, note, busy))
    }
    unnoted = [(path, commits) for path, commits in busy.items() if path not in noted]
    for path, commits in unnoted[:_MAX_FILES]:
        summary = f"It changed in {commits} commits in {_RECENT_DAYS} days, and no note cites or governs it."
        advice = "Write down what its editors should know, in a note that has this file in its `paths`."
        yield Item("routing-gap", path, summary, (advice,), weight=commits)
