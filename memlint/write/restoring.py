"""`restore`: bringing a note back from the archive, or from history."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from memlint.audit.lineage import find_any
from memlint.audit.local_events import local_events
from memlint.audit.show import version_at
from memlint.errors import MemlintError, Refused
from memlint.memory.draft import Draft
from memlint.memory.freshness import is_expired
from memlint.memory.index_file import EMPTY_INDEX
from memlint.memory.memory import Memory
from memlint.memory.relink import relocate
from memlint.notes.links import SUPERSEDES
from memlint.notes.text import short_id
from memlint.storage.layout import HOST_INDEX, Role
from memlint.storage.local_history import PREFIX
from memlint.storage.roles import ARCHIVE_FOLDER
from memlint.write.archiving import move_to_archive
from memlint.write.change import Outcome, require_readable, stamp
from memlint.write.relisting import relist


def restore_note(draft: Draft, wanted: str, at: str | None = None, to_archive: bool = False) -> Outcome:
    """Undo an archiving, a deletion or an uncommitted edit; or go back to a revision or a day.

    With `to_archive`, a deleted note comes back into the archive, so that links to it lead somewhere.
    """
    memory, path = draft.view.find(wanted, find_any if at else _find)
    owner = draft.of(memory)
    place = owner.base.places.get(path)
    if to_archive and place:
        raise Refused(f"{path} exists, so there is nothing to bring into the archive.")
    is_known = place or owner.base.store_of(path) or owner.base.layer.local_history.changes_to(path)
    if (place and place.role == Role.SOURCE) or not is_known:
        raise Refused(f"{path} is not a note. `git restore` brings back other files.")
    is_archived = place is not None and place.role == Role.ARCHIVE
    new_path = _unarchive(owner, path) if is_archived else path
    notices = _rewind(owner, path, new_path, at) if at or not is_archived else []
    if new_path not in owner.memory.places:
        _restore_store(owner, new_path)
    if to_archive:
        new_path = move_to_archive(owner, [path])[0][path]
    elif (is_archived or place is None) and new_path in owner.memory.notes:
        relist(owner, new_path)
    if not to_archive and new_path in owner.memory.notes and is_expired(owner.memory, new_path):
        notices.append("It has expired. If it holds, `memlint verify --expires DATE` says until when.")
    former = owner.label(path) if is_archived else None
    return Outcome("restored", owner.label(new_path), former, tuple(notices))


def _restore_store(draft: Draft, path: str) -> None:
    """Give a note an index again, if its whole store was deleted."""
    memory = draft.base
    known = {*memory.past.gone, *memory.layer.local_history.paths(), memory.home().index_path}
    indexes = (str(folder / HOST_INDEX) for folder in PurePosixPath(path).parents)
    if (index := next((index for index in indexes if index in known), None)) and draft.read(index) is None:
        draft.write(index, EMPTY_INDEX)


def _find(memory: Memory, wanted: str) -> str:
    """Return the note that has something to undo: an uncommitted edit first, then an archiving, and then a deletion."""
    with suppress(MemlintError):
        if _is_edited(memory, path := memory.find_note(wanted)):
            return path
    with suppress(MemlintError):
        return memory.find_note(wanted, (Role.ARCHIVE,))
    typed = memory.layer.spellings(wanted)
    archived = (path for path in memory.with_role(Role.ARCHIVE) if _unarchived(memory, path) in typed)
    return next(archived, None) or find_any(memory, wanted)


def _is_edited(memory: Memory, path: str) -> bool:
    return any(change.path == path and change.old and not change.source for change in memory.pending)


def _unarchived(memory: Memory, path: str) -> str:
    store = memory.places[path].store
    prefix = store.prefix if store else ""
    return prefix + re.sub(ARCHIVE_FOLDER, "/", f"/{path[len(prefix) :]}", count=1)[1:]


def _unarchive(draft: Draft, path: str) -> str:
    require_readable(draft, path)
    memory = draft.memory
    new_path = _unarchived(memory, path)
    if draft.read(new_path) is not None:
        raise Refused(f"another note is at {new_path} now. `memlint mv` that one first.")
    # Left superseded, it would be archived again.
    if memory.notes[path].status == "superseded":
        stamp(draft, path, {"status": None, "superseded_by": None})
    for source, link, _ in memory.graph.inbound(path):
        if link.kind == SUPERSEDES:
            others = [name for name in memory.notes[source].listed("supersedes") if link.target != name.strip("[]")]
            stamp(draft, source, {"supersedes": others or None})
    relocate(draft, {path: new_path})
    return new_path


def _version(draft: Draft, path: str, at: str | None) -> tuple[str, str]:
    """Return the commit or the step of local history to go back to, and the note's content id in it."""
    memory = draft.base
    if at:
        found = version_at(draft.view, memory, path, at)
        return found.commit, found.blob
    committed = [version for version in memory.past.versions(path) if version.commit and version.new]
    if (local := _before_last_change(draft, path)) and all(version.new != local[1] for version in committed):
        return local
    if committed and (path not in memory.places or _is_edited(memory, path)):
        return committed[0].commit, committed[0].new
    if len(committed) > 1:
        command = f"memlint restore {path} --at {short_id(committed[1].commit)}"
        raise Refused(f"{path} is neither archived nor deleted. To undo its last commit, run `{command}`.")
    if len(list(local_events(memory, path))) > 1:
        raise Refused(f"name the version with --at. `memlint log {path}` lists them.")
    gap = memory.layer.history.gap
    raise Refused(f"history has no earlier version of {path}{f': {gap}' if gap else ''}.")


def _before_last_change(draft: Draft, path: str) -> tuple[str, str] | None:
    """Return the text that a note had before its present one, by local history. Asked again, it goes further back."""
    history, data = draft.base.layer.local_history, draft.read(path)
    current = "" if data is None else draft.base.snapshot.keep(data)
    # Another worktree's versions count only for a note that isn't here.
    changes = [
        (step, change) for step, change in history.changes_to(path) if not current or step.worktree == history.worktree
    ]
    if changes and changes[0][1].new not in ("", current):  # the last change has not been seen yet
        return changes[0][0].id, changes[0][1].new
    own = (pair for pair in changes if not current or pair[0].author.command not in ("memlint restore", "memlint undo"))
    return next(((f"{step.id}^", change.old) for step, change in own if change.new == current and change.old), None)


def _rewind(draft: Draft, known_as: str, path: str, at: str | None) -> list[str]:
    memory = draft.base
    commit, blob = _version(draft, known_as, at)
    origin = commit if commit.startswith(PREFIX) else f"commit {short_id(commit)}"
    notices = [f"It has the text from {origin}."]
    if (document := memory.past.document(blob)) is None:
        raise Refused(f"this clone lacks the text of {path} from {origin}, or it can't be read.")
    current, data = draft.read(path), document.data
    if current is not None:
        # The disk's line ends may not be git's.
        data = data if b"\r\n" not in current else data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
        if current != data and any(change.path == known_as and change.old != change.new for change in memory.pending):
            notices.append("What it replaces was never committed. `memlint undo` brings that back.")
    draft.write(path, data)
    return notices
