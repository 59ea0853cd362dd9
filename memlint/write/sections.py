"""Moving a section out of an always-loaded file, and leaving a line that points to it."""

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.freshness import age_stamp
from memlint.memory.index_file import add_entry
from memlint.memory.memory import Memory
from memlint.memory.personal import draft_for, without_paths
from memlint.memory.privacy import private_files
from memlint.memory.relink import Relinker
from memlint.notes.anchors import by_its_words
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.header_edits import new_note
from memlint.notes.link_edits import as_text, link_destination, retarget
from memlint.notes.links import LINK, Link, imports, links, path_from
from memlint.notes.outline import Section, sections
from memlint.notes.text import did_you_mean
from memlint.storage.facts import Note
from memlint.storage.layout import HOST_LOADED, Role, scope_of, stem_of
from memlint.write.change import PAGES, Outcome, locate, stamp
from memlint.write.moving import destination_path
from memlint.write.naming import namesake, new_note_path


def is_movable(memory: Memory, path: str, section: Section) -> bool:
    """Return whether a section can become a note. One that imports a file can't."""
    inside = (link.target for link in imports(memory.document(path)) if section.start <= link.start < section.end)
    files = memory.snapshot.files
    return not any(target.startswith("~") or memory.host.import_target(path, target) in files for target in inside)


def move_section(draft: Draft, wanted: str, anchor: str, new: str | None = None) -> Outcome:
    """Make a note of one section. Its heading stays, with a link to the note."""
    memory, (source, path) = draft.memory, locate(draft, wanted, (*HOST_LOADED, *PAGES))
    if source is not draft:
        raise Refused(f"{source.label(path)} is in another repository than the notes, so it couldn't link to one.")
    document = draft.document(path)
    section = _find_section(document, anchor)
    if not is_movable(memory, path, section):
        raise Refused(f"this section of {path} imports a file, which a note can't do. Move that line out of it first.")
    is_private = path in private_files(memory)
    owner = draft_for(draft, is_private)
    home = owner.base.home(owner is draft and scope_of(path) is None)
    if new and "/" in new and owner is draft:
        new_path = destination_path(memory, f"{home.prefix}{section.anchor}.md", new)
        if existing := namesake(draft, new_path):
            raise Refused(f"{existing} already exists. Choose another name.")
    else:
        new_path = new_note_path(owner, home.prefix, new, section.title)
    fields = {
        "name": stem_of(new_path),
        "description": section.title,
        "type": "reference",
        "source": path,
        **age_stamp(memory, path),
    }
    if owner is draft:
        text, inner = _text_for(draft, document, section, new_path), _inner_anchors(document, section)
        pointer = f"For this, read [{as_text(stem_of(new_path))}]({link_destination(path_from(path, new_path))}).\n"
    else:  # no link can cross to the personal store
        text, inner = without_paths(Document(path, document.text[section.start : section.end].encode())).decode(), set()
        pointer = f"For this, read `{owner.label(new_path)}`.\n"
    owner.write(new_path, new_note(fields | ({"private": True} if is_private else {}), text))
    draft.edit(path, [Edit(section.body, section.end, pointer + ("\n" if section.end < len(document.text) else ""))])
    if memory.places[path].role == Role.NOTE and document.header.fields and not document.header.problems:
        stamp(draft, path, age_stamp(memory, path))
    _follow_anchors(draft, path, new_path, inner)
    add_entry(
        owner,
        owner.base.store_of(new_path) or home,
        new_path,
        Note(stem_of(new_path), section.title, "reference", "", {}),
    )
    notice = f"{path} now only points to it. Reword that line, and the note's description, to say when to read it."
    return Outcome("moved", owner.label(new_path), f"{path}#{section.anchor}", (notice,))


def _find_section(document: Document, anchor: str) -> Section:
    found = sections(document)
    for section in found:
        if anchor.lower() in (section.anchor, section.title.lower()):
            return section
    raise Refused(f"{document.path} has no heading for #{anchor}.{did_you_mean(anchor, [s.anchor for s in found])}")


def _inner_anchors(document: Document, section: Section) -> set[str]:
    return {other.anchor for other in sections(document) if section.start < other.start < section.end}


def _text_for(draft: Draft, document: Document, section: Section, new_path: str) -> str:
    """Return the section's text, with links that lead from its new place to where they led."""
    memory, start = draft.memory, section.start
    edits = Relinker(memory, memory, {}, {}).edits(document.path, new_path)
    own = {section.anchor, *_inner_anchors(document, section)}
    back = path_from(new_path, document.path)
    edits += [_point_at(document, link, back) for link in links(document) if not link.target and link.anchor not in own]
    inside = [Edit(e.start - start, e.end - start, e.text) for e in edits if start <= e.start < section.end]
    return apply_edits(document.text[start : section.end].encode(), inside).decode().strip("\n")


def _follow_anchors(draft: Draft, path: str, new_path: str, moved: set[str]) -> None:
    memory, words = draft.memory, set(map(by_its_words, moved))
    edges = [
        edge for edge in memory.graph.anchored() if edge.target == path and by_its_words(edge.link.anchor) in words
    ]
    for source in {edge.source for edge in edges}:
        document = draft.document(source)
        target = path_from(source, new_path)
        own = [edge.link for edge in edges if edge.source == source]
        draft.edit(source, [_point_at(document, k, target if k.kind == LINK else stem_of(new_path)) for k in own])


def _point_at(document: Document, link: Link, target: str) -> Edit:
    """Return the edit that points a link at another file, even one that is only an anchor."""
    at = document.text.rfind("#", link.start, link.end)
    if not link.target and at >= 0:
        return Edit(at, at, link_destination(target))
    return retarget(document, link, target) or Edit(link.start, link.start, "")
