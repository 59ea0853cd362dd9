"""Holding back what must not be shared yet, and all that points at it, so that the rest can go."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from memlint.git.trees import Entry, Patch, Tree, difference, patched
from memlint.lint.change import check_change
from memlint.lint.findings import Finding
from memlint.memory.losses import find_losses
from memlint.memory.memory import Memory
from memlint.memory.privacy import unshareable
from memlint.notes.document import Document
from memlint.notes.entries import entries
from memlint.notes.links import LINK
from memlint.notes.secrets import find_secrets, searchable
from memlint.rules.base import Severity
from memlint.share.clone import Clone
from memlint.share.held_links import pointed_at, with_old_entries, without_new_links
from memlint.share.outcome import Held
from memlint.share.paths import renames_between
from memlint.storage.layout import Role

_PRIVATE = {
    "team": "It is about one person, and the team reads this repository. `memlint check` says how to keep it yours.",
    None: 'It is private, and memlint.toml sets no `audience`. Set it to "personal" if only you read this repository.',
}


NotYet = Callable[[Memory, Patch], list[Held]]


class Shareable(NamedTuple):
    tree: Tree
    held: list[Held]
    losses: list[Finding]  # that it shares all the same


def hold_back(clone: Clone, base: str | None, wanted: Tree, not_yet: NotYet) -> Shareable:
    """Return `wanted`, less the changes since `base` that bring an error or a private note, or that `not_yet` names."""
    return _Holding(clone, base, wanted).settle(not_yet)


class _Holding:
    def __init__(self, clone: Clone, base: str | None, wanted: Tree) -> None:
        self._clone, self._objects, self._base = clone, clone.objects, base
        self._old, self._tree = clone.objects.tree(base), wanted
        renames = renames_between(self._objects, self._old, wanted)
        self._other_name = renames | {new: old for old, new in renames.items()}
        self._held: dict[str, Held] = {}
        self._losses: list[Finding] = []

    def settle(self, not_yet: NotYet) -> Shareable:
        while changed := difference(self._old, self._tree):
            memory = self._clone.memory_at(self._tree)
            culprits = list(self._private(memory, changed)) or not_yet(memory, changed)
            culprits = culprits or self._vanished(memory) or self._faulty(memory, changed)
            if not culprits:
                break
            self._hold(memory, culprits)
        return Shareable(
            self._tree,
            sorted(self._held.values(), key=lambda held: (held.rule == "link", held.path)),
            self._losses if changed else [],
        )

    @cached_property
    def _base_memory(self) -> Memory:
        return self._clone.memory_at(self._old)

    def _private(self, memory: Memory, changed: dict[str, Entry | None]) -> Iterator[Held]:
        """Yield the private notes, and the files that no rule reads and that hold a secret."""
        memory.changes = memory.changes_since(self._base)
        audience, private = memory.config.audience, set(unshareable(memory))
        for path, entry in changed.items():
            is_read_by_rules = path in memory.notes or path in memory.other_files
            if audience != "personal" and path in private:
                yield Held(path, "private-note", _PRIVATE[audience], Severity.ERROR if audience else Severity.INFO)
            elif not is_read_by_rules and any(find_secrets(searchable(self._objects.read(entry)))):
                yield Held(path, "secret", "It holds what looks like a credential.")

    def _vanished(self, memory: Memory) -> list[Held]:
        """Return the notes of a mass deletion that nobody has committed, or is there to see."""
        head = self._objects.tree(self._clone.head)
        deletions = [change for change in memory.changes if not change.new and change.path in head]
        vanished = find_losses(memory, deletions).vanished if self._clone.timed_git.unattended else []
        reason = "Many notes were deleted at once. If that was meant, commit it with git, or sync in a terminal."
        return [Held(path, "lost-content", reason) for path in vanished]

    def _faulty(self, memory: Memory, changed: dict[str, Entry | None]) -> list[Held]:
        """Return the files that bring errors: notes before indexes, whose errors often go with a note's line."""
        report = check_change(self._clone.view, memory.snapshot, [self._base] if self._base else [])
        errors = (
            [f for f in report.findings if f.severity == Severity.ERROR or f.rule == "secret"]
            if report.blocking
            else []
        )
        self._losses = [finding for finding in report.findings if finding.rule == "lost-content"]
        culprits = [held for finding in errors for held in self._blame(memory, finding, changed)]
        indexes = {path for path, place in memory.places.items() if place.role == Role.INDEX}
        return [held for held in culprits if held.path not in indexes] or culprits

    def _blame(self, memory: Memory, finding: Finding, changed: dict[str, Entry | None]) -> list[Held]:
        """Return the changes behind a finding: a removal for a broken link, or else the file or its twin."""
        related = tuple(other.path for other in finding.related)
        removed = {path for path, entry in changed.items() if entry is None}
        causes = self._lost_targets(memory, finding.path, removed) if finding.rule == "broken-link" else []
        if finding.rule == "broken-link" and not causes and (target := self._unshared_target(memory, finding.path)):
            return (
                [
                    Held(
                        finding.path,
                        finding.rule,
                        f"It links to {target}, which sync doesn't carry. Commit that with git.",
                    )
                ]
                if finding.path in changed
                else []
            )
        if not causes and finding.path in changed:
            return [Held(finding.path, finding.rule, finding.message, related=related)]
        if not causes:
            causes = [path for path in (*related, *memory.graph.targets.get(finding.path, ())) if path in changed]
        reason = f"It would bring an error to {finding.path}:{finding.location.line}."
        return [Held(path, finding.rule, reason, related=(finding.path,)) for path in causes]

    def _unshared_target(self, memory: Memory, source: str) -> str | None:
        """Return a file that a note links to, which is on disk and is not among what is shared."""
        dangling = (edge.link for edge in memory.graph.unresolved([source]) if edge.link.kind == LINK)
        meant = (path for link in dangling for path in memory.graph.candidates(source, link.target))
        return next((path for path in meant if path not in self._held and (memory.layer.root / path).exists()), None)

    def _lost_targets(self, memory: Memory, source: str, removed: set[str]) -> list[str]:
        if not removed or source not in (before := self._base_memory).places:
            return []
        dangling = (edge.link for edge in memory.graph.unresolved([source]))
        return sorted(removed.intersection(before.graph.resolve(source, link) for link in dangling))

    def _hold(self, memory: Memory, culprits: list[Held]) -> None:
        while culprits:
            fresh = {held.path: held for held in reversed(culprits)}
            self._held |= fresh
            undone = {*fresh, *(self._other_name[path] for path in fresh if path in self._other_name)}
            self._tree = patched(self._tree, {path: self._old.get(path) for path in undone})
            culprits = list(self._withdraw_links(memory, undone))

    def _withdraw_links(self, memory: Memory, undone: set[str]) -> Iterator[Held]:
        """Take back the lines that point at held notes. Yields the new notes that must wait as a whole."""
        for source, entry in difference(self._old, self._tree).items():
            if entry is None or source not in memory.notes:
                continue
            linked = pointed_at(memory, source, undone)
            is_index = memory.places[source].role == Role.INDEX
            if not (linked or is_index):
                continue
            old = self._objects.read(self._old.get(source) or self._old.get(self._other_name.get(source, ""))) or b""
            data = self._objects.read(entry) or b""
            if is_index or memory.notes[source].is_listing:
                data = with_old_entries(memory, source, old, data, undone)
            if missing := linked - self._old.keys():
                kept = without_new_links(memory, source, old, data, missing)
                waiting = Held(source, "link", f"It links to {min(missing)}.", Severity.INFO, related=(min(missing),))
                if kept != data and not (old or is_index):
                    yield waiting
                elif kept != data:
                    self._held.setdefault(source, waiting._replace(partly=True))
                data = kept
            is_emptied = source in memory.host.supplements and not entries(Document(source, data))
            self._tree = patched(self._tree, {source: None if is_emptied else self._objects.store(data, entry.mode)})
