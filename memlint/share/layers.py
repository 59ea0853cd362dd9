"""Syncing shared layers. They are other teams' too, so what is changed here only ever goes as a proposal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from memlint.errors import MemlintError
from memlint.git.timed import TimedGit
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.text import join_first, plural
from memlint.share.outcome import SyncResult
from memlint.share.sync import sync_repository
from memlint.share.topics import request_for


def update_shared(view: View, unattended: bool, seconds: float | None) -> Iterator[str]:
    """Take in what each shared layer's remote has, and yield what the user should know. No failure stops the rest."""
    for layer in view.project.shared:
        name, git = layer.shared_as, TimedGit(layer.require_git("sync"), unattended, seconds)
        try:
            done = sync_repository(view.with_main(layer), git, only_receive=True)
        except MemlintError as error:
            yield f"The shared memory {name} was not updated: {error}"
            continue
        if done.received:
            yield f"The shared memory {name} has {plural(len(done.received), 'change')}."
        yield from (f"In {name}: {notice}" for notice in done.notices)
        yield from (f"In {name}: {found.path}: {found.message}" for found in done.findings)
        if done.conflicts:
            yield f"In {name}, both versions of {join_first([conflict.path for conflict in done.conflicts])} are kept."
    view.project.checkout.reread_shared_layers()


def propose_to_shared(
    view: View, notes: Sequence[str], topic: str | None, message: str | None, unattended: bool, seconds: float | None
) -> SyncResult:
    """Propose what was changed in a shared layer: the one that has `notes`, or else the first that has any change."""
    holders = [memory for memory in view.shared if notes and _has(memory, notes[0])]
    changed = [memory for memory in view.shared if memory.only_memory(memory.pending)]
    if not (memory := next(iter([*holders, *changed, *view.shared]), None)):
        raise MemlintError("this project has no shared layer. `memlint link REPO --shared` adds one.")
    git, request = TimedGit(memory.layer.require_git("sync"), unattended, seconds), request_for(memory, notes, topic)
    done = sync_repository(view.with_main(memory.layer), git, request=request, message=message)
    others = (
        f"{each.layer.shared_as} has changes too: name one of its notes." for each in changed if each is not memory
    )
    return done._replace(notices=[*done.notices, *others])


def _has(memory: Memory, note: str) -> bool:
    with suppress(MemlintError):
        return bool(memory.find_note(note))
    return False
