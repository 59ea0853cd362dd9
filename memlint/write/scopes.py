"""Keeping what is one project's out of the top level, which every project reads."""

from pathlib import Path

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.storage.layout import scope_of


def has_scopes(memory: Memory) -> bool:
    return bool(memory.layer.scope) or any(store.scope for store in memory.stores)


def is_common(memory: Memory, path: str) -> bool:
    """Return whether several projects read a file. A whole path is in another layer."""
    return has_scopes(memory) and scope_of(path) is None and not Path(path).is_absolute()


def refuse_scope_leak(draft: Draft) -> None:
    """Raise Refused if a project adds a link from the top level to its own files. Others would learn their names."""
    for path in draft.writes() if draft.base.layer.scope else ():
        if is_common(draft.base, path):
            targets = _scoped_targets(draft.memory, path)
            if len(targets) > len(_scoped_targets(draft.base, path)):
                raise Refused(
                    f"every project reads {path}, and it would link to {targets[-1]}, which is this project's own. "
                    "Remove that link first, or keep both notes on the same level."
                )


def _scoped_targets(memory: Memory, path: str) -> list[str]:
    edges = memory.graph.edges(path) if path in memory.references else ()
    return [edge.target for edge in edges if edge.target and scope_of(edge.target)]
