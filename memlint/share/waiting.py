"""Changes that are sound, and still must not go: reviewers declined them, or they are ahead of the code."""

import shlex
from collections.abc import Iterator, Set
from functools import cache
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
from memlint.share.proposal import every_refusal, under_review
from memlint.storage.layout import Role, stem_of
from memlint.storage.renames import find_renames, read_wording

_PROMOTED = "It stays until {} has merged it. If that is declined, `memlint mv {} --team` takes it back."
_DECLINED = "Its proposal ended without it. Delete, restore or reword it; or ask again: `memlint sync {}`."


class Waiting(NamedTuple):
    clone: Clone
    insisted: Set[str] = frozenset()  # the files that the user named, which go all the same
    upstream: str | None = None  # that a proposal would go into
    side_branch: tuple[str, str] | None = None  # the name and commit of a pushed branch that is being worked on

    def changes_to_hold(self, memory: Memory, changed: Patch) -> list[Held]:
        """Return those of the changes that must wait."""
        changed = {path: entry for path, entry in changed.items() if path not in self.insisted}
        held = [*self.declined(memory, changed), *self._on_the_side_branch(changed), *self._promoted(memory, changed)]
        if held:
            return held
        delivered = under_review(self.clone)
        unsent = {
            path: entry for path, entry in changed.items() if all(local.get(path) != entry for local in delivered)
        }
        return list(self._ahead_of_code(memory, unsent))

    def declined(self, memory: Memory, changed: Patch) -> Iterator[Held]:
        """Yield the changes that reviewers have turned down, even under another name or with a new date stamp."""
        clone, refused = self.clone, every_refusal(self.clone)
        theirs = clone.objects.tree(self.upstream or clone.head)

        @cache
        def lines(entry: Entry | None) -> Set[str]:
            return read_wording(clone.objects.read(entry)).lines.keys()

        for path, entry in sorted(changed.items()) if refused else ():
            if path not in theirs:  # a new note asks again once anything in it is reworded
                is_the_same = any(lines(entry) <= lines(old) for old in refused.values() if old and lines(entry))
            else:  # and an edit, once none of its lines is left
                is_the_same = bool((lines(entry) - lines(theirs[path])) & lines(refused.get(path)))
            follows_its_note = path in memory.host.supplements and path not in theirs
            if (is_the_same or (path, entry) in refused.items()) and not follows_its_note:
                yield Held(path, DECLINED, _DECLINED.format(shlex.join([clone.flag_to_propose, path])), Severity.INFO)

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
            if layer.root == memory.layer.root:
                continue
            shared = Memory(layer)
            arriving = {path: shared.snapshot.files[path] for path in shared.added}
            texts = {blob: objects.read_id(blob) for blob in removed.values()} | shared.snapshot.loose
            for path, moved in find_renames(removed, arriving, texts.get).items():
                yield Held(path, WAITS, _PROMOTED.format(layer.shared_as, stem_of(moved)), Severity.INFO)

    def _ahead_of_code(self, memory: Memory, changed: Patch) -> Iterator[Held]:
        code = self.clone.code
        is_elsewhere = code.root != memory.layer.root
        trunk = code.repository and published_trunk(code.repository) if is_elsewhere else self.upstream
        notes = [path for path in changed if path in memory.notes and memory.places[path].role != Role.INDEX]
        if trunk and notes and is_for_a_team(memory):
            work_tree = code.snapshot if is_elsewhere else lambda: self.clone.last_read.snapshot
            for path, subject, branch in about_unmerged_code(memory, notes, code, work_tree, trunk):
                where = f"the branch {branch}" if branch else "your checkout"
                yield Held(path, WAITS, f"Only {where} has `{subject}`. It follows once that is merged.", Severity.INFO)
