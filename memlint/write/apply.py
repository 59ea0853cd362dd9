"""The one way in which memory is written: lock, draft, fit the indexes, check, save."""

from collections.abc import Callable, Set
from contextlib import ExitStack, nullcontext, suppress
from typing import Generic, NamedTuple, TypeVar

from memlint.errors import MemlintError, Refused
from memlint.git.diff import unified_diff
from memlint.hosts import running_session
from memlint.lint.findings import Finding
from memlint.memory.draft import Draft
from memlint.memory.index_parts import fit_indexes
from memlint.memory.privacy import private_files
from memlint.memory.recording import record_state, record_writes
from memlint.memory.unchecked import ignored_stores
from memlint.memory.view import View
from memlint.notes.secrets import mask
from memlint.progress import timed
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layout import is_markdown
from memlint.storage.local_history import Author, new_step_id
from memlint.storage.personal_scope import settle_personal_store
from memlint.storage.transaction import save_writes, writing
from memlint.write.gate import Gate, GateRefusal, pass_gate
from memlint.write.scopes import refuse_scope_leak

T = TypeVar("T")

# What these write is only part of what they do, so `undo` passes over it.
_FINAL = ("init", "link", "setup", "uninstall", "sync", "merge-driver", "undo")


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
        return {path: unified_diff(path, _masked(write.old), _masked(write.new)) for path, write in writes.items()}


def apply(
    view: View, command: str, change: Callable[[Draft], T], gate: Gate = Gate.FULL, preview: bool = False
) -> Applied[T]:
    """Make a change as the only writer, and save all of it or none. Raises Refused. A preview saves nothing.

    Local history keeps it under the name of `command`.
    """
    with nullcontext() if preview else writing(view.layer.writers_folder):
        draft = Draft(view.with_main(view.layer))  # read again, now that nobody else is writing
        with timed("draft"):
            value = change(draft)
        warnings, sub_indexes = [], list[str]()
        for part in () if draft.undoes else draft.parts:  # an earlier state comes back as it was
            sub_indexes += map(part.label, fit_indexes(part))
            refuse_scope_leak(part)
            if gate != Gate.NONE:
                _refuse_unseen(part)
            with timed("gate"):
                warnings += pass_gate(part, gate)
        if draft.parts and not preview:
            with timed("save"):
                _save(draft, command)
        if draft.undoes and not preview:
            for history in (memory.layer.local_history for memory in draft.view.writable):
                with history.locked():
                    history.mark_undone(draft.undoes)
    return Applied(value, draft, warnings, sub_indexes)


def apply_what_passes(
    view: View, command: str, change: Callable[[Draft, Set[str]], T], preview: bool = False
) -> Applied[T]:
    """Make many unrelated changes. The second argument of `change` is the files that it must leave alone."""
    skipped: set[str] = set()
    while True:
        try:
            done = apply(view, command, lambda draft: change(draft, skipped), preview=preview)
        except GateRefusal as refusal:
            if skipped >= refusal.paths:
                raise
            skipped.update(refusal.paths)
        else:
            return done._replace(skipped=tuple(sorted(skipped)))


def _refuse_unseen(draft: Draft) -> None:
    """Raise Refused if a new note would be out of the sight of the rules or, unlike the rest of its store, of git."""
    memory = draft.base
    new = [path for path, write in draft.writes().items() if write.old is None and is_markdown(path)]
    if excluded := next(filter(memory.config.excludes, new), None):
        raise Refused(
            f"{excluded} is under `exclude` in {CONFIG_FILE}, so it would not be memory. Choose another name."
        )
    ignored = memory.ignored(path for path in new if not (memory.layer.stores or path in private_files(draft.memory)))
    stores = tuple(f"{root}/" for root in ignored_stores(memory)) if ignored else ()
    if hidden := next((path for path in sorted(ignored) if not path.startswith(stores)), None):
        raise Refused(
            f"git ignores {hidden}, so it would never be committed. Choose another name, or mend the pattern that "
            f"`git check-ignore -v {hidden}` shows."
        )


def _save(draft: Draft, command: str) -> None:
    project, parts = draft.view.project, draft.parts
    others = [part.base.layer for part in parts if part is not draft]
    with ExitStack() as locks:
        for layer in others:
            locks.enter_context(writing(layer.writers_folder))
        for part in parts:  # first, since what is replaced may never have been seen
            with part.base.layer.local_history.locked():
                record_state(part.base, Author())
        save_writes(draft.base.layer.writers_folder, [write for part in parts for write in part.writes().values()])
    personal = project.personal if others else None
    if personal in others:
        settle_personal_store(project.personal)
        del project.personal  # it is a repository now
    author, step_id = Author(*running_session(), f"memlint {command}", command not in _FINAL), new_step_id()
    for part in parts:
        layer = project.personal if part.base.layer is personal else part.base.layer
        # The change is made. If the disk has no room to note that, the next look finds it.
        with suppress(MemlintError), layer.local_history.locked():
            record_writes(layer, part.base.snapshot, part.writes(), step_id, author)


def _masked(data: bytes | None) -> bytes | None:
    """Mask a whole file, since a diff of it may lack the lines that show a value to be a secret."""
    return data and mask(data.decode(errors="replace")).encode()
