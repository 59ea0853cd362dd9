"""Keeping what is one project's out of the top level, which every project reads."""

from __future__ import annotations

from pathlib import Path

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.storage.layout import scope_of


def as_seen_from(folder: Path, workspace: Workspace) -> Workspace:
    """Someone who stands in a scope's folder means that scope, and not the top level."""
    if workspace.scope or workspace.stores or not folder.is_relative_to(workspace.root):
        return workspace
    scope = scope_of(f"{folder.relative_to(workspace.root).as_posix()}/")
    if scope is None or not any(store.scope == scope for store in workspace.memory().stores):
        return workspace
    scoped = workspace.linked_to(workspace.root, scope)
    scoped.progress = workspace.progress
    return scoped


def has_scopes(memory: Memory) -> bool:
    return bool(memory.workspace.scope) or any(store.scope for store in memory.stores)


def is_common(memory: Memory, path: str) -> bool:
    """Whether several projects read a file. A whole path is in the personal store."""
    return has_scopes(memory) and scope_of(path) is None and not Path(path).is_absolute()


def refuse_scope_leak(draft: Draft, paths: list[str]) -> None:
    """A project must not add a link from the top level to its own files: the others would learn their names."""
    if draft.base.workspace.scope is None:
        return
    for path in paths:
        if is_common(draft.base, path):
            links = _scoped_targets(draft.memory, path)
            if len(links) > len(_scoped_targets(draft.base, path)):
                raise Refused(
                    f"every project reads {path}, and it would link to {links[-1]}, which is this project's own. "
                    "Remove that link first, or keep both notes on the same level."
                )


def _scoped_targets(memory: Memory, path: str) -> list[str]:
    edges = memory.graph.edges(path) if path in memory.references else ()
    return [edge.target for edge in edges if edge.target and scope_of(edge.target)]
