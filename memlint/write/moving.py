"""`mv`: renaming a note, or taking it to another store."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress

from memlint.errors import MemlintError, Refused
from memlint.lint.engine import Linter
from memlint.memory.draft import Draft
from memlint.memory.index_file import add_entry, list_notes, remove_entries
from memlint.memory.memory import Memory
from memlint.memory.personal import move_across, personal_draft
from memlint.memory.privacy import imported_by_ignored_instructions, private_files
from memlint.memory.reach import reachable
from memlint.memory.relink import links_left_outside, refuse_if_imported, refuse_if_other_scopes_link, relocate
from memlint.notes.edits import Edit
from memlint.notes.entries import entries
from memlint.notes.links import LINK
from memlint.storage.layout import SCOPES, Role, scope_of, stem_of
from memlint.storage.roles import ARCHIVE_FOLDER
from memlint.write.change import MOVABLE, Located, Outcome, locate, require_readable, stamp
from memlint.write.naming import file_stem, namesake

PERSONAL, TEAM, COMMON, SHARED = "personal", "team", "common", "shared"


def move_note(draft: Draft, wanted: str, new: str | None = None, to: str | None = None) -> Outcome:
    """Move a note. `new` is a name, a path or a folder, and `to` is PERSONAL, TEAM (the project's store) or COMMON."""
    owner, path = found = locate(draft, wanted, MOVABLE)
    require_readable(owner, path)
    destination = personal_draft(draft) if to == PERSONAL else draft if to == TEAM else owner
    if destination.base.layer.root != owner.base.layer.root:
        return _move_across(draft, found, destination, new)
    if to:
        new_path = f"{owner.base.home(to == COMMON).prefix}{file_stem(new) if new else stem_of(path)}.md"
    else:
        new_path = destination_path(owner.base, path, new or "")
    if new_path == path:
        raise Refused(f"{path} is there already.")
    if (existing := namesake(owner, new_path)) and (existing != path or owner.read(new_path)):
        raise Refused(f"{existing} already exists. Choose another name, or `memlint merge` the two.")
    notices = _move_within(owner, path, new_path)
    return Outcome("moved", owner.label(new_path), found.label, tuple(notices))


def promote_note(draft: Draft, wanted: str, new: str | None, layer: str | None) -> Outcome:
    """Move a note to a shared layer. `layer` is its name, or the end of that, if there are several."""
    found, shared = locate(draft, wanted, MOVABLE), draft.view.shared
    meant = [each for each in shared if layer is None or f"/{each.layer.shared_as}".endswith(f"/{layer}")]
    if len(meant) != 1:
        names = ", ".join(each.layer.shared_as for each in shared)
        raise MemlintError(
            f"name one of {names} with `--layer`."
            if shared
            else "there is no shared layer. `memlint link REPO --shared` adds one."
        )
    if found.draft.base.layer.root == meant[0].layer.root:
        raise Refused(f"{found.label} is there already. `memlint sync --shared` proposes what was changed in it.")
    if found.path in private_files(found.draft.base):
        raise Refused(f"{found.label} is private, and many people read {meant[0].layer.shared_as}.")
    require_readable(*found)
    return _move_across(draft, found, draft.of(meant[0]), new)


def destination_path(memory: Memory, path: str, new: str) -> str:
    """Return where a note goes. A name stays in its folder; a path counts from here, the root or its store."""
    new = new.replace("\\", "/")
    if "/" not in new and new not in (".", "..", *(store.root for store in memory.stores)):
        return posixpath.join(posixpath.dirname(path), f"{_kept_or_slug(new)}.md")
    meant = [posixpath.normpath(new)]
    with suppress(MemlintError):
        meant.insert(0, memory.layer.relative(new))
    own = memory.store_of(path)
    if own and new.partition("/")[0] not in ("", "~", SCOPES) and new.partition("/")[0] not in memory.snapshot.folders:
        meant.append(posixpath.normpath(own.prefix + new))
    for candidate in meant:
        if new.endswith("/") or candidate in memory.snapshot.folders:
            candidate = posixpath.join(candidate, posixpath.basename(path))
        folder, name = posixpath.split(candidate)
        if not re.search(r"^[/~]|(?:^|/)\.\.(?:/|$)", candidate) and memory.store_of(candidate):
            return posixpath.join(folder, name if name == posixpath.basename(path) else f"{_kept_or_slug(name)}.md")
    raise Refused(f"{new} is outside every store ({', '.join(s.prefix or './' for s in memory.stores)}).")


def keep_reachable(draft: Draft, before: Memory, moves: Mapping[str, str]) -> list[str]:
    """Give an index line to each note that a change cut off."""
    after = draft.memory
    origins = {new: old for old, new in moves.items()}
    orphans = sorted(rated.fault.path for rated in Linter(after).every_fault({"orphan"}))
    cut_off = [path for path in orphans if origins.get(path, path) in reachable(before)]
    list_notes(draft, cut_off)
    return [f"Nothing else led to {path}, so it got an index line." for path in cut_off]


def _move_within(draft: Draft, path: str, new_path: str) -> list[str]:
    before = draft.memory
    note, role = before.notes[path], before.places[path].role
    store = before.store_of(new_path) or before.home(scope_of(new_path) is None)
    if re.search(ARCHIVE_FOLDER, f"/{new_path.removeprefix(store.prefix)}"):
        raise Refused(f"{new_path} is in the archive. Use `memlint archive`.")
    if store != before.places[path].store:
        remove_entries(draft, path)
        add_entry(draft, store, new_path, note)
    elif stem_of(new_path) != stem_of(path):
        _relabel(draft, path, stem_of(new_path))
    if note.name == stem_of(path) and all(other.name != stem_of(new_path) for other in before.notes.values()):
        stamp(draft, path, {"name": stem_of(new_path)})
    relocate(draft, {path: new_path})
    place = draft.memory.places.get(new_path)
    if place is None or place.role == Role.INDEX != role or place.store is None:
        raise Refused(f"{new_path} would not be read as a note. Choose another name.")
    return keep_reachable(draft, before, {path: new_path}) + links_left_outside(draft, [path])


def _move_across(draft: Draft, found: Located, destination: Draft, new: str | None) -> Outcome:
    """Move a note to another repository."""
    origin, path = found
    memory = origin.memory
    refuse_if_other_scopes_link(memory, [path])
    refuse_if_imported(memory.host.importers | imported_by_ignored_instructions(memory), [path])
    linking = sorted(
        {e.source for e in memory.graph.inbound(path) if e.source != path and not memory.is_index(e.source)}
    )
    is_shared = bool(destination.base.layer.shared_as)
    is_personal, home = not is_shared and destination is not draft, destination.base.home(common=is_shared)
    new_path = move_across(origin, path, destination, home, file_stem(new) if new else None)
    notices = [f"The link to it in {source} is now plain text." for source in linking]
    if is_personal:  # nothing may keep a note from the personal store
        destination.adopted.add(new_path)
    notices += keep_reachable(origin, memory, {})
    if is_personal and any(version.commit for version in memory.past.versions(path)):
        notices.append("It was committed here, so this repository's history still holds it.")
    return Outcome("moved", destination.label(new_path), found.label, tuple(notices))


def _relabel(draft: Draft, path: str, stem: str) -> None:
    """Give the new file name to each index line that is labelled with the old one."""
    memory, label = draft.memory, f"[{stem_of(path)}]"
    for source in {edge.source for edge in memory.graph.inbound(path) if memory.is_index(edge.source)}:
        index = draft.document(source)
        own = (link for entry in entries(index) for link in entry.links if memory.graph.resolve(source, link) == path)
        starts = [link.start for link in own if link.kind == LINK and index.text.startswith(f"{label}(", link.start)]
        draft.edit(source, [Edit(start, start + len(label), f"[{stem}]") for start in starts])


def _kept_or_slug(name: str) -> str:
    """Return a name as a file's. A wiki's pages may keep spaces and dots in theirs."""
    stem = name.removesuffix(".md")
    is_title = re.fullmatch(r"\w[\w .-]{0,58}\w", stem) and re.search(r"[ .]", stem)
    return stem if is_title else file_stem(name)
