"""The one way in which memory is written: lock, draft, fit the indexes, check, save."""

from collections.abc import Callable, Set
from contextlib import ExitStack, nullcontext
from typing import Generic, NamedTuple, TypeVar

from memlint.git.diff import unified_diff
from memlint.lint.findings import Finding
from memlint.memory.draft import Draft
from memlint.memory.index_parts import fit_indexes
from memlint.memory.view import View
from memlint.notes.secrets import mask
from memlint.progress import timed
from memlint.storage.personal_scope import settle_personal_store
from memlint.storage.transaction import save_writes, writing
from memlint.write.gate import Gate, GateRefusal, pass_gate
from memlint.write.scopes import refuse_scope_leak

T = TypeVar("T")


class Applied(NamedTuple, Generic[T]):
    value: T  # what the change returned
    draft: Draft
    warnings: list[Finding]  # the new findings that are no reason to refuse it
    sub_indexes: list[str]  # that were made, since an index was full
    skipped: tuple[str, ...] = ()  # files that were left alone, since changing them would have brought an error

    @property
    def files(self) -> list[str]:
        return [part.label(path) for part in self.draft.parts for path in part.writes()]

    def diff(self) -> dict[str, str]:
        """Return a unified diff for each file."""
        writes = {part.label(path): write for part in self.draft.parts for path, write in part.writes().items()}
        return {path: _masked(unified_diff(path, write.old, write.new)) for path, write in writes.items()}


def apply(view: View, change: Callable[[Draft], T], gate: Gate = Gate.FULL, preview: bool = False) -> Applied[T]:
    """Make a change as the only writer, and save all of it or none. Raises Refused. A preview saves nothing."""
    with nullcontext() if preview else writing(view.layer.state_folder):
        draft = Draft(view.with_main(view.layer))  # read again, now that nobody else is writing
        with timed("draft"):
            value = change(draft)
        warnings, sub_indexes = [], list[str]()
        for part in draft.parts:
            sub_indexes += map(part.label, fit_indexes(part))
            refuse_scope_leak(part)
            with timed("gate"):
                warnings += pass_gate(part, gate)
        if draft.parts and not preview:
            with timed("save"):
                _save(draft)
    return Applied(value, draft, warnings, sub_indexes)


def apply_what_passes(view: View, change: Callable[[Draft, Set[str]], T], preview: bool = False) -> Applied[T]:
    """Make many unrelated changes. The second argument of `change` is the files that it must leave alone."""
    skipped: set[str] = set()
    while True:
        try:
            return apply(view, lambda draft: change(draft, skipped), preview=preview)._replace(
                skipped=tuple(sorted(skipped))
            )
        except GateRefusal as refusal:
            if skipped >= refusal.paths:
                raise
            skipped.update(refusal.paths)


def _save(draft: Draft) -> None:
    project = draft.view.project
    others = [part.base.layer for part in draft.parts if part is not draft]
    with ExitStack() as locks:
        for layer in others:
            locks.enter_context(writing(layer.state_folder))
        save_writes(draft.base.layer.state_folder, [write for part in draft.parts for write in part.writes().values()])
    if others and project.personal in others:
        settle_personal_store(project.personal)
        del project.personal  # it is a repository now


def _masked(patch: str) -> str:
    """Mask a diff without its signs, so that a key that spans lines is still recognised."""
    lines = patch.split("\n")
    masked = mask("\n".join(line[1:] for line in lines)).split("\n")
    return "\n".join(line[:1] + rest for line, rest in zip(lines, masked, strict=True))
