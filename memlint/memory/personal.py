"""Moving notes to and from the personal store: a user's own notes about a team's projects."""

import posixpath

from memlint.memory.audience import is_for_a_team
from memlint.memory.draft import Draft
from memlint.memory.freshness import age_stamp
from memlint.memory.index_file import add_entry, remove_entries
from memlint.notes.document import Document
from memlint.notes.edits import apply_edits
from memlint.notes.header_edits import with_fields
from memlint.notes.link_edits import unlink
from memlint.notes.links import LINK, links
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layout import Store
from memlint.storage.personal_scope import PERSONAL_CONFIG


def personal_draft(draft: Draft) -> Draft:
    """Return a draft of the personal store, which is saved together with the project's."""
    personal = draft.of(draft.view.personal or draft.view.read(draft.view.project.personal))
    if personal.read(CONFIG_FILE) is None:
        personal.write(CONFIG_FILE, PERSONAL_CONFIG)
    return personal


def move_to_personal(draft: Draft, path: str) -> str:
    """Move a note and its index line, whatever is wrong with it, and return its whole new path."""
    personal = personal_draft(draft)
    new_path = move_across(draft, path, personal, personal.base.home())
    personal.adopted.add(new_path)
    return (personal.base.layer.root / new_path).as_posix()


def draft_for(draft: Draft, is_private: bool) -> Draft:
    """Return the draft that takes a new note: a private one stays out of a team's repository.

    So does any, if the repository was only found by `setup` and has not adopted memlint.
    """
    layer = draft.base.layer
    is_unadopted = not (layer.is_elsewhere or layer.stores) and draft.read(CONFIG_FILE) is None
    is_kept_out = (is_unadopted and draft.view.project.is_guest) or (is_private and is_for_a_team(draft.base))
    return personal_draft(draft) if is_kept_out else draft


def move_across(origin: Draft, path: str, destination: Draft, store: Store, stem: str | None = None) -> str:
    """Move a note to a store of another repository, and return its path there. Links to it become plain text."""

    note, data = origin.memory.notes[path], without_paths(origin.document(path))
    header = origin.document(path).header
    aged = with_fields(
        Document(path, data),
        age_stamp(origin.base, path) if header.fields and not header.problems and path in origin.base.notes else {},
    )
    new_path = store.prefix + (f"{stem}.md" if stem else posixpath.basename(path))
    nested = "".join(entry[entry.find("\n") :] for entry in remove_entries(origin, path) if "\n" in entry)
    if destination.read(new_path) != data:
        new_path = destination.free_path(new_path[:-3])
        destination.write(new_path, aged)
        add_entry(destination, store, new_path, note, nested)
    inbound = [edge for edge in origin.memory.graph.inbound(path) if edge.source != path]
    for source in {edge.source for edge in inbound}:
        document = origin.document(source)
        origin.edit(source, filter(None, (unlink(document, edge.link) for edge in inbound if edge.source == source)))
    origin.write(path, None)
    return new_path


def without_paths(document: Document) -> bytes:
    """Return the note with `label (path)` for each of its links to a file."""

    own = [(unlink(document, link), link) for link in links(document) if link.kind == LINK and link.target]
    edits = [edit._replace(text=f"{edit.text} (`{link.written}`)") for edit, link in own if edit]
    return apply_edits(document.data, edits)
