"""Saying what changed."""

import re

from memlint.audit.actions import Action, kind_of_change
from memlint.git.log import Change
from memlint.git.trees import Objects, Tree, difference
from memlint.share.outcome import Changed
from memlint.share.paths import MemoryPaths, renames_between
from memlint.storage.layout import HOST_INDEX, Role, stem_of

_WORDS = {
    Action.ADDED: "add",
    Action.EDITED: "update",
    Action.RENAMED: "rename",
    Action.ARCHIVED: "archive",
    Action.RESTORED: "restore",
    Action.DELETED: "remove",
}
_ACTIONS = list(_WORDS.values())

_INDEX_LINES = rf"(?:^|/)(?:{HOST_INDEX}|(?:{HOST_INDEX[:-3]}|index)\+[^/]*)$"
_SUBJECT_LENGTH = 72
_MAX_LISTED = 100


def describe_changes(objects: Objects, paths: MemoryPaths, old: Tree, new: Tree) -> list[Changed]:
    """Return what differs between two trees: notes first, and then the indexes that follow them."""
    renames = renames_between(objects, old, new)
    sources = {path: source for source, path in renames.items()}
    changes = []
    for path, entry in difference(old, new).items():
        if path not in renames:
            source = sources.get(path, "")
            before = old.get(source or path)
            change = Change(path, before.id if before else "", entry.id if entry else "", source)
            changes.append(
                Changed(_WORDS[kind_of_change(change, paths.role(source), paths.role(path))], path, source or None)
            )
    return sorted(changes, key=lambda change: (paths.role(change.path) == Role.INDEX, _ACTIONS.index(change.action)))


def summarize(changes: list[Changed]) -> str:
    """Return a commit message."""
    notes = [change for change in changes if not re.search(_INDEX_LINES, change.path)] or changes
    names = {action: [stem_of(change.path) for change in notes if change.action == action] for action in _ACTIONS}
    subject = "; ".join(f"{action} {', '.join(found)}" for action, found in names.items() if found)
    if len(subject) > _SUBJECT_LENGTH or not subject.isprintable():
        counts = ", ".join(f"{action} {len(found)}" for action, found in names.items() if found)
        subject = f"{counts} memory file{'s' * (len(notes) > 1)}"
    lines = [f"- {spelt_out(change)}" for change in changes[:_MAX_LISTED]]
    rest = [f"- and {len(changes) - _MAX_LISTED} more"] if len(changes) > _MAX_LISTED else []
    return "\n".join([subject[:1].upper() + subject[1:] or "Update memory", "", *lines, *rest])


def in_each_style(message: str, last: str) -> list[str]:
    """Return a message as it is and as Conventional Commits, in the order to try on a hook. `last` is HEAD's."""
    subject, _, body = message.partition("\n")
    subject = subject[:1].lower() + subject[1:]
    conventional = [
        f"docs(memory): {subject}"[:_SUBJECT_LENGTH] + f"\n{body}",
        "docs: update memory",
        "chore: update memory",
    ]
    is_custom = re.match(r"(?:feat|fix|docs|chore|refactor|test|ci|build|perf|style)(?:\(.*\))?!?: ", last)
    return [*conventional, message] if is_custom else [message, *conventional]


def spelt_out(change: Changed) -> str:
    text = f"{change.action} {change.source} -> {change.path}" if change.source else f"{change.action} {change.path}"
    return text.replace("\n", " ")
