"""`restore`: bringing a note back from the archive, or from history."""

from __future__ import annotations

import re
from contextlib import suppress

from memlint.curate.archiving import archive_path, shelve
from memlint.curate.change import Located, Outcome, is_unknown, require_readable, search, stamp
from memlint.curate.moving import store_of
from memlint.curate.relinking import relocate
from memlint.curate.relisting import relist
from memlint.curate.vetting import vet
from memlint.errors import MemlintError, Refused
from memlint.lint.check import require_git
from memlint.memory.draft import Draft
from memlint.memory.freshness import is_expired
from memlint.memory.graph import stem_of
from memlint.memory.layout import ARCHIVE, LIVE, is_markdown
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.fields import parse_day
from memlint.notes.links import SUPERSEDES
from memlint.notes.words import fold


def restore_note(draft: Draft, wanted: str, at: str | None = None, to_archive: bool = False) -> Outcome:
    """Undo an archiving, a deletion or the last edit; or go back to a revision or a day.

    With `to_archive`, a deleted note comes back into the archive, so that links to it lead somewhere.
    """
    owner, path = search(draft, lambda memory: _find(memory, wanted))
    place = owner.memory.places.get(path)
    if to_archive and place:
        raise Refused(f"{path} was not deleted, so there is nothing to bring into the archive.")
    if place and place.role == ARCHIVE:
        new_path = _unarchive(owner, path)
        notices = _rewind(owner, new_path, _version(owner.base, path, at)) if at else []
    else:
        new_path, notices = path, _rewind(owner, path, _version(owner.base, path, at))
    if to_archive:
        new_path = shelve(owner, [path])[0][path]
    elif place is None or place.role == ARCHIVE:
        relist(owner, new_path)
    if not to_archive and is_expired(owner.memory, new_path):
        notices.append("It has expired. If it holds, `memlint verify --expires DATE` says until when.")
    former = Located(owner, path).shown_in(draft) if place and new_path != path else None
    return Outcome("restored", Located(owner, new_path).shown_in(draft), former, tuple(notices))


def _find(memory: Memory, wanted: str) -> str:
    """A path that is gone stands for the archived or deleted note that had it."""
    try:
        return memory.find_note(wanted, (*LIVE, ARCHIVE))
    except MemlintError as error:
        typed = {wanted, f"{wanted}.md"}
        with suppress(MemlintError):
            typed.add(memory.workspace.relative(wanted))
        if archived := [path for path in memory.with_role(ARCHIVE) if _unarchived(memory, path) in typed]:
            return archived[0]
        if not is_unknown(error):
            raise
        gone = sorted(path for path in memory.past.gone if is_markdown(path) and store_of(memory, path))
        name = fold(wanted.removesuffix(".md"))
        named = {path for former, path in memory.past.former_names.items() if fold(former) == name}
        found = [p for p in gone if p in typed] or [p for p in gone if p in named or fold(stem_of(p)) == name]
        if len(found) > 1:
            raise MemlintError(f"{wanted!r} could be any of {', '.join(found[:5])}. Give its path.") from None
        if not found:
            raise
        successor = memory.past.successor(found[0])
        if successor and successor in memory.places and memory.places[successor].role == ARCHIVE:
            return successor
        if successor:
            raise Refused(f"{found[0]} was not deleted: it is now {successor}.") from None
        return found[0]


def _unarchived(memory: Memory, path: str) -> str:
    store = memory.places[path].store
    prefix = store.prefix if store else ""
    return prefix + re.sub(r"(^|/)archive/", r"\1", path[len(prefix) :], count=1)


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


def _version(memory: Memory, path: str, at: str | None) -> tuple[str, str]:
    """The content id to go back to, and its name for a person."""
    repository = require_git(memory.workspace, "restore")
    versions = [v for v in memory.past.versions(path) if v.new and memory.workspace.sees(v.path)]
    if at and (commit := repository.commit_id(at)):
        for name in dict.fromkeys((path, *(version.path for version in versions))):
            if blob := repository.run("rev-parse", "--verify", "--quiet", f"{commit}:{name}", ok=(0, 1)).strip():
                return blob, f"commit {commit[:7]}"
        raise Refused(f"{path} didn't exist at {at}. `memlint log {path}` lists its versions.")
    if at:
        if (day := parse_day(at)) is None:
            raise MemlintError(f"{at!r} is neither a commit nor a date as YYYY-MM-DD.")
        versions = [version for version in versions if version.day <= day.toordinal()]
    else:
        versions = [version for version in versions if version.new != memory.snapshot.files.get(path)]
    if not versions:
        gap = memory.workspace.history.gap
        raise Refused(f"history has no earlier version of {path}{f': {gap}' if gap else ''}.")
    return versions[0].new, f"commit {versions[0].commit[:7]}" if versions[0].commit else "the work tree"


def _rewind(draft: Draft, path: str, version: tuple[str, str]) -> list[str]:
    memory, (blob, name) = draft.base, version
    if (document := memory.past.document(blob)) is None:
        raise Refused(f"this clone lacks the text of {path} from {name}, or it can't be read.")
    notices = [f"It has the text from {name}."]
    current = draft.read(path)
    is_uncommitted = path not in memory.snapshot.files or any(change.path == path for change in memory.pending)
    if current is not None and is_uncommitted and Document(path, current).text != document.text:
        kept = archive_path(draft, f"{path[:-3]}.replaced-{memory.today}.md", store_of(memory, path))
        draft.write(kept, current)
        notices.append(f"What it replaces was never committed, and is kept as {kept}.")
    draft.write(path, document.data)
    return notices + vet(draft, path, ("secret", "private-note"))
