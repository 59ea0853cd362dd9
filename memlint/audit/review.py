"""`review`: what the agent will believe once a change is merged."""

from __future__ import annotations

from typing import NamedTuple

from memlint.audit.actions import ADDED, RESTORED
from memlint.audit.affected import Citing, Neighbour, citing, neighbours
from memlint.audit.revisions import Comparison, Revision, SuppressionChange
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot, commit_snapshot
from memlint.lint.check import check_change, require_git
from memlint.lint.findings import Report
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.storage.config import CONFIG_FILE, Config, ConfigError
from memlint.storage.layout import HOST_LOADED, SCOPES, is_markdown

# They decide which commands and tools the agent runs.
_HOST_CONFIG = (".claude/settings.json", ".mcp.json")
_INSTRUCTIONS, _CONFIG, _NOTES, _CODE = range(4)


class Cost(NamedTuple):
    """Estimated tokens that are loaded at the start of every session."""

    before: int
    after: int
    files: dict[str, tuple[int, int]]  # before and after, for those that differ


class Review(NamedTuple):
    base: str  # the merge base
    head: str | None  # None for the work tree
    instructions: list[Revision]  # and the indexes that load with them
    config: list[Revision]
    suppressions: list[SuppressionChange]
    notes: list[Revision]
    tokens: Cost
    similar: list[Neighbour]
    citing: list[Citing]
    report: Report

    @property
    def is_empty(self) -> bool:
        return not (self.instructions or self.config or self.notes or self.citing or self.report.findings)


def review(workspace: Workspace, base: str, head: str | None = None, *, for_others: bool = False) -> Review:
    """Compare a commit, or the work tree, with its merge base. Revisions are the project's, even if it is linked.

    The text of private notes is left out `for_others`, in a linked project, and in a team's repository.
    """
    own = workspace if workspace.stores else workspace.project
    repository = require_git(own, "review")
    fork = repository.merge_base(base, head or "HEAD")
    commit = repository.commit_id(head) if head else None
    snapshot = commit_snapshot(repository, commit) if commit else own.snapshot()
    report = check_change(own, snapshot, [fork])

    before, after = _memory(own, snapshot.undo(snapshot.changes_since(fork))), _memory(own, snapshot)
    discreet = for_others or own is not workspace or "team" in (before.config.audience, after.config.audience)
    comparison = Comparison(before, after, sorted(after.snapshot.changes_since(fork)), discreet)
    parts: list[list[Change]] = [[], [], [], []]
    for change in sorted(comparison.changes + comparison.untouched_but_superseded()):
        parts[_part_of(change, comparison)].append(change)
    instructions, config, notes = (list(map(comparison.revision, part)) for part in parts[:_CODE])

    code = {change.old_path for change in parts[_CODE] if change.old and not is_markdown(change.path)}
    cited = list(citing(after, before, code))
    if own is not workspace:
        cited += citing(workspace.memory(), before, code)
    similar = neighbours(after, {note.path for note in notes if note.action in (ADDED, RESTORED)})
    return Review(
        base=fork,
        head=commit,
        instructions=instructions,
        config=config,
        suppressions=[found for c in parts[_INSTRUCTIONS] + parts[_NOTES] for found in comparison.silences(c)],
        notes=notes,
        tokens=_cost(before, after),
        similar=[near for near in similar if comparison.hidden_after.notes.isdisjoint((near.path, near.other))],
        citing=sorted(cited, key=lambda note: (-len(note.code), note.path)),
        report=comparison.hidden_after.report(report),
    )


def _memory(workspace: Workspace, snapshot: Snapshot) -> Memory:
    """A broken config is for the check to report: this change may be the one that mends it."""
    try:
        return workspace.memory(snapshot)
    except ConfigError:
        return Memory(workspace, snapshot, workspace.today, Config())


def _part_of(change: Change, comparison: Comparison) -> int:
    sides = ((comparison.before, change.old_path), (comparison.after, change.path))
    for memory, path in sides:
        place = memory.layout.places.get(path)  # unlike `places`, it has the symlinks
        if path in memory.host.importers or path in memory.host.indexes or (place and place.role in HOST_LOADED):
            return _INSTRUCTIONS
        if path in (CONFIG_FILE, *_HOST_CONFIG, *(file for _, file in memory.config.schemas)):
            return _CONFIG
    return _NOTES if comparison.role(change) else _CODE


def _cost(before: Memory, after: Memory) -> Cost:
    old, new = _loaded(before), _loaded(after)
    files = {path: (old.get(path, 0), new.get(path, 0)) for path in sorted(old | new) if old.get(path) != new.get(path)}
    return Cost(sum(old.values()), sum(new.values()), files)


def _loaded(memory: Memory) -> dict[str, int]:
    """With several scopes in sight, what any of their sessions loads."""
    bases = {"", *(f"{SCOPES}/{store.scope}/" for store in memory.stores if store.scope)}
    return {file.path: file.tokens for base in bases for file in memory.host.at_launch(base)}
