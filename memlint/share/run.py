"""What both ways of syncing share: a clone, its remote, and the outcome so far."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from memlint.errors import Refused
from memlint.git.branch import move_ref
from memlint.git.commits import run_hook
from memlint.git.log import common_ancestor
from memlint.git.remote import Remote
from memlint.git.repository import GitError
from memlint.git.trees import Patch, Tree, patched
from memlint.lint.change import check_change
from memlint.lint.compare import new_findings
from memlint.lint.engine import Linter
from memlint.lint.findings import Finding
from memlint.rules.base import Severity
from memlint.share.clone import Clone
from memlint.share.holding import hold_back
from memlint.share.landing import land
from memlint.share.merging import Conflict
from memlint.share.outcome import SyncResult
from memlint.share.waiting import Waiting
from memlint.storage.config_file import ConfigError

ATTEMPTS = 8  # at a push that loses a race


class Run:
    def __init__(self, clone: Clone, remote: Remote | None) -> None:
        self.clone = clone
        self.outcome = SyncResult.nothing(remote.label if remote else None)
        self.first_head = clone.head
        self.sets_lines_apart = True  # one person's proposals need not merge with anyone's
        self.waiting = Waiting(clone)
        self._before: Tree | None = None  # the branch before it received anything

    def record(self, **fields: Any) -> None:
        self.outcome = self.outcome._replace(**fields)

    def add_notice(self, notice: str) -> None:
        if notice not in self.outcome.notices:
            self.outcome.notices.append(notice)

    def note_conflicts(self, conflicts: list[Conflict]) -> None:
        self.record(conflicts=list(dict.fromkeys([*self.outcome.conflicts, *conflicts])))

    def back_up(self, commit: str) -> None:
        """Keep a commit in a local ref, since no branch will hold it."""
        backup = f"refs/memlint/backup/{datetime.now(UTC):%Y%m%d-%H%M%S}-{commit[:7]}"
        move_ref(self.clone.repository, backup, commit)
        self.record(backup=backup)

    def shareable(self, base: str | None, files: Tree | None = None) -> Tree:
        """Return the memory on disk, on top of `files` or else of `base`, less what is held back."""
        clone = self.clone
        wanted = clone.with_memory_of(clone.objects.tree(base) if files is None else files, clone.on_disk())
        tree, held, losses = hold_back(clone, base, wanted, self.waiting.changes_to_hold)
        self.record(held=held)
        self._note_findings(losses)
        return tree

    def fork_point(self, upstream: str | None) -> str | None:
        repository = self.clone.repository
        base = common_ancestor(repository, self.clone.head, upstream)
        if base is None and upstream and self.clone.head and repository.shallow_commits():
            raise GitError("this clone is too shallow to merge with upstream. Run `git fetch --unshallow`.")
        return base

    def receive(self, commit: str, shared: Patch | None = None) -> None:
        clone = self.clone
        if self._before is None:
            self._before = patched(clone.objects.tree(clone.head), shared or {})
        earlier = clone.head
        self.note_conflicts(land(clone, commit, shared))
        self._check_received(commit, earlier)
        self.record(received=clone.changes(self._before, clone.objects.tree(commit)))
        run_hook(clone.timed_git, "post-merge", "0")

    def check_merge(self, commit: str, parents: list[str]) -> None:
        """Note the findings that only a merge has, such as two notes that now say the same."""
        report = check_change(self.clone.view, self.clone.objects.snapshot(commit), parents)
        new = [f for f in report.findings if f.severity != Severity.INFO and f.rule not in ("merge-conflict", "stale")]
        self._note_findings(new)

    def _check_received(self, commit: str, earlier: str | None) -> None:
        """Note hidden text and secrets that came in, since a web edit or `--no-verify` passes no gate."""
        self._note_findings(self._brought(commit, earlier, "hidden-text", "secret"))

    def refuse_unportable(self, commit: str, upstream: str | None) -> None:
        """Raise Refused if a commit that passed no gate would give upstream a name that fails other people's clones."""
        objects = self.clone.objects
        is_new = objects.tree(commit).keys() - objects.tree(upstream).keys()
        for finding in self._brought(commit, upstream, "unportable-name") if is_new else ():
            if finding.severity == Severity.ERROR:
                raise Refused(f"nothing was pushed. {finding.path}: {finding.message} {finding.advice}")

    def _brought(self, commit: str, earlier: str | None, *rules: str) -> list[Finding]:
        """Return what some rules find in a commit, and not in an earlier one."""
        clone = self.clone
        memory = clone.view.read(clone.layer, clone.objects.snapshot(commit), clone.config)
        with suppress(ConfigError):
            return new_findings(Linter(memory), memory.changes_since(earlier), rules)
        return []

    def _note_findings(self, findings: list[Finding]) -> None:
        known = {(finding.path, finding.message) for finding in self.outcome.findings}
        self.outcome.findings.extend(finding for finding in findings if (finding.path, finding.message) not in known)
