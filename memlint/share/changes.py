"""Saying what changed."""

from __future__ import annotations

import posixpath

from memlint.git.trees import Objects, Tree, difference
from memlint.share.merge.renames import find_renames
from memlint.share.outcome import Changed
from memlint.share.paths import MemoryPaths
from memlint.storage.layout import ARCHIVE, INDEX

_ACTIONS = ("add", "update", "rename", "archive", "restore", "remove")
_SUBJECT_LENGTH = 72
_MAX_LISTED = 100


def describe_changes(objects: Objects, paths: MemoryPaths, old: Tree, new: Tree) -> list[Changed]:
    """Notes first, and then the indexes that follow them."""
    renames = find_renames(objects, paths, old, new)
    sources = {path: source for source, path in renames.items()}
    changes = []
    for path, entry in difference(old, new).items():
        if source := sources.get(path):
            archived = (paths.role(source) == ARCHIVE, paths.role(path) == ARCHIVE)
            action = {(False, True): "archive", (True, False): "restore"}.get(archived, "rename")
            changes.append(Changed(action, path, source))
        elif path not in renames:
            changes.append(Changed("remove" if entry is None else "update" if path in old else "add", path))
    return sorted(changes, key=lambda change: (paths.role(change.path) == INDEX, _ACTIONS.index(change.action)))


def summarize(changes: list[Changed]) -> str:
    """A commit message."""
    notes = [change for change in changes if not change.path.endswith("MEMORY.md")] or changes
    names = {action: [_name(change.path) for change in notes if change.action == action] for action in _ACTIONS}
    subject = "; ".join(f"{action} {', '.join(found)}" for action, found in names.items() if found)
    if len(subject) > _SUBJECT_LENGTH or not subject.isprintable():
        counts = ", ".join(f"{action} {len(found)}" for action, found in names.items() if found)
        subject = f"{counts} memory file{'s' * (len(notes) > 1)}"
    lines = [f"- {spelt_out(change)}" for change in changes[:_MAX_LISTED]]
    rest = [f"- and {len(changes) - _MAX_LISTED} more"] if len(changes) > _MAX_LISTED else []
    return "\n".join([subject[:1].upper() + subject[1:] or "Update memory", "", *lines, *rest])


def spelt_out(change: Changed) -> str:
    text = f"{change.action} {change.source} -> {change.path}" if change.source else f"{change.action} {change.path}"
    return text.replace("\n", " ")


def _name(path: str) -> str:
    return posixpath.basename(path).removesuffix(".md")
