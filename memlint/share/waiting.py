"""Changes that are sound, and still must not go: reviewers declined them, or they are ahead of the code."""

import shlex
from collections.abc import Iterator, Set
from typing import NamedTuple

from memlint.git.branch import published_trunk
from memlint.git.log import common_ancestor
from memlint.git.trees import Entry, Patch, content_ids, difference
from memlint.memory.audience import is_for_a_team
from memlint.memory.memory import Memory
from memlint.memory.truth.unmerged import about_unmerged_code
from memlint.rules.base import Severity
from memlint.share.clone import Clone
from memlint.share.outcome import DECLINED, WAITS, Held
from memlint.share.proposal import every_proposal
from memlint.storage.layout import Role
from memlint.storage.renames import find_renames, read_wording

_DECLINED = "Its proposal ended without it. Take it back, or reword it; or ask again with `memlint sync --propose {}`."


class Waiting(NamedTuple):
    clone: Clone
    insisted: Set[str] = frozenset()  # the files that the user named, which go all the same
    upstream: str | None = None  # that a proposal would go into
    side_branch: tuple[str, str] | None = None  # the name and commit of a pushed branch that is being worked on

    def among(self, memory: Memory, changed: Patch) -> list[Held]:
        """Return those of the changes that must wait."""
        changed = {path: entry for path, entry in changed.items() if path not in self.insisted}
        held = [*self._declined(memory, changed), *self._on_the_side_branch(changed), *self._promoted(memory, changed)]
        return held or list(self._ahead_of_code(memory, changed))

    def _declined(self, memory: Memory, changed: Patch) -> Iterator[Held]:
        objects = self.clone.objects

        def lines(entry: Entry | None) -> Set[str]:
            return read_wording(objects.read(entry)).lines.keys()

        declined = {path: entry for branch in every_proposal(self.clone) for path, entry in branch.refusals().items()}
        head = objects.tree(self.upstream or self.clone.head)
        for path in sorted(declined.keys() & changed.keys()):
            new = lines(changed[path]) - lines(head.get(path))
            # A date stamp, or a teammate's edit that was merged in, is nothing new to ask.
            is_the_same = changed[path] == declined[path] or (new and new <= lines(declined[path]))
            if is_the_same and not (path in memory.host.supplements and path not in head):  # that follows its note
                yield Held(path, DECLINED, _DECLINED.format(shlex.quote(path)), Severity.INFO)

    def _on_the_side_branch(self, changed: Patch) -> Iterator[Held]:
        if self.side_branch:
            (name, tip), objects = self.side_branch, self.clone.objects
            fork = common_ancestor(self.clone.repository, tip, self.upstream)
            for path in sorted(difference(objects.tree(fork), objects.tree(tip)).keys() & changed.keys()):
                yield Held(path, WAITS, f"The branch {name} changes it, so it goes with that.", Severity.INFO)

    def _promoted(self, memory: Memory, changed: Patch) -> Iterator[Held]:
        """Yield the removals of notes that are on their way to a shared layer, where teammates can't see them yet."""
        objects, head = self.clone.objects, self.clone.objects.tree(self.clone.head)
        removed = content_ids(head, (path for path, entry in changed.items() if entry is None and path in head))
        for layer in self.clone.code.shared_layers if removed else ():
            shared = Memory(layer)
            arriving = {path: shared.snapshot.files[path] for path in shared.added}
            texts = {blob: objects.read_id(blob) for blob in removed.values()} | shared.snapshot.loose
            moved = find_renames(removed, arriving, texts.get)
            for path in moved if layer.root != memory.layer.root else ():
                yield Held(path, WAITS, f"It stays until {layer.shared_as} has merged it.", Severity.INFO)

    def _ahead_of_code(self, memory: Memory, changed: Patch) -> Iterator[Held]:
        code = self.clone.code
        is_elsewhere = code.root != memory.layer.root
        trunk = code.repository and published_trunk(code.repository) if is_elsewhere else self.upstream
        notes = [path for path in changed if path in memory.notes and memory.places[path].role != Role.INDEX]
        if trunk and notes and is_for_a_team(memory):
            for path, subject, branch in about_unmerged_code(memory, notes, code, trunk):
                where = f"the branch {branch}" if branch else "your checkout"
                yield Held(path, WAITS, f"Only {where} has `{subject}`. It follows once that is merged.", Severity.INFO)
