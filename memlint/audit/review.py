"""`review`: what the agent will believe once a change is merged."""

from typing import NamedTuple

from memlint.audit.actions import Action
from memlint.audit.affected import Citing, Neighbour, citing, neighbours
from memlint.audit.concerns import Concern, concerns
from memlint.audit.revisions import Comparison, Revision
from memlint.git.log import Change
from memlint.git.snapshot import Snapshot, commit_snapshot
from memlint.hosts import HOST
from memlint.lint.branch import check_branch
from memlint.lint.findings import Report, SuppressionChange
from memlint.lint.waivers import suppression_changes
from memlint.memory.memory import Memory
from memlint.memory.startup import sessions
from memlint.memory.view import View
from memlint.storage.config import Config
from memlint.storage.config_file import ConfigError
from memlint.storage.layout import STEERING, is_markdown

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
    concerns: list[Concern]
    report: Report

    @property
    def is_empty(self) -> bool:
        changed = self.instructions or self.config or self.notes or self.concerns
        return not (changed or self.citing or self.report.findings or self.report.loosened)

    @property
    def loaded_indirectly(self) -> dict[str, int]:
        """The tokens of each file that the change brings into sessions without editing it; 0 if it takes it out."""
        edited = {path for revision in self.instructions for path in (revision.path, revision.old_path)}
        files = self.tokens.files.items()
        return {path: after for path, (before, after) in files if path not in edited and not (before and after)}


def _part_of(change: Change, comparison: Comparison) -> int:
    sides = ((comparison.before, change.old_path), (comparison.after, change.path))
    for memory, path in sides:
        place = memory.layout.places.get(path)  # unlike `places`, it has the symlinks
        is_loaded = path in memory.host.importers or memory.host.supplements.get(path, path) in memory.host.indexes
        if is_loaded or (place and place.role in STEERING):
            return _INSTRUCTIONS
        if path in (*memory.config.files, *HOST.files.config):
            return _CONFIG
    return _NOTES if comparison.role(change) else _CODE


def _cost(before: Memory, after: Memory, beside: list[Memory]) -> Cost:
    """Return the tokens of the heaviest session before and after, and of each file that differs in any session."""
    totals, sizes = [], []
    for loaded in (sessions(memory, beside).values() for memory in (before, after)):
        totals.append(max(sum(file.tokens for file in files) for files in loaded))
        sizes.append({file.path: file.tokens for files in loaded for file in files})
    old, new = sizes
    files = {path: (old.get(path, 0), new.get(path, 0)) for path in sorted(old | new) if old.get(path) != new.get(path)}
    return Cost(totals[0], totals[1], files)


def compare_revisions(view: View, base: str, head: str | None = None) -> Review:
    """Compare a commit, or the work tree, with its merge base. Revisions are the project's, even if it is linked."""
    own = view.unlinked() if view.project.is_linked else view
    repository = own.layer.require_git("review")
    fork = repository.merge_base(base, head or "HEAD")
    commit = repository.commit_id(head) if head else None
    snapshot = commit_snapshot(repository, commit) if commit else own.layer.snapshot()
    report = check_branch(own, snapshot, base, fork, elsewhere=[] if own is view else [view.main])
    before, after = _read(own, snapshot.undo(snapshot.changes_since(fork))), _read(own, snapshot)
    comparison = Comparison(before, after, sorted(after.changes_since(fork)))
    parts: list[list[Change]] = [[], [], [], []]
    for change in sorted(comparison.changes + comparison.untouched_but_superseded()):
        parts[_part_of(change, comparison)].append(change)
    instructions, config, notes = (list(map(comparison.revision, part)) for part in parts[:_CODE])
    code = {change.old_path for change in parts[_CODE] if change.old and not is_markdown(change.path)}
    citers = [after] if own is view else [after, view.main]
    cited = [note for memory in citers for note in citing(memory, before.snapshot, code)]
    return Review(
        base=fork,
        head=commit,
        instructions=instructions,
        config=config,
        suppressions=[s for c in parts[_INSTRUCTIONS] + parts[_NOTES] for s in suppression_changes(before, after, c)],
        notes=notes,
        tokens=_cost(before, after, view.beside_main if own is view else view.with_notes),
        similar=neighbours(after, {note.path for note in notes if note.action in (Action.ADDED, Action.RESTORED)}),
        citing=sorted(cited, key=lambda note: (-len(note.code), note.path)),
        concerns=list(concerns(before, after, comparison.changes)),
        report=report,
    )


def _read(view: View, snapshot: Snapshot) -> Memory:
    """Return a snapshot's memory. A broken config is for the check to report: this change may mend it."""
    try:
        return view.read(view.layer, snapshot)
    except ConfigError:
        return view.read(view.layer, snapshot, Config())
