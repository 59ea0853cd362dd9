"""Adding and removing index entries, in the index's own format."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from memlint.hosts.loading import Size, measure
from memlint.memory.draft import Draft
from memlint.memory.index_places import IndexPlaces, Insertion, kind_of
from memlint.notes.document import Document
from memlint.notes.edits import LIST_ITEM, Edit, Span, appended, apply_edits, line_span
from memlint.notes.entries import Entry, entries
from memlint.notes.link_edits import as_text, link_destination, unlink
from memlint.notes.links import WIKILINK, path_from
from memlint.notes.phrases import find_phrases
from memlint.notes.secrets import find_secrets
from memlint.storage.facts import Note
from memlint.storage.layout import HOST_INDEX, MEMORY, Store, stem_of

_HOOK_LENGTH = 110  # with its link, an entry then stays near the 150 characters that the host advises
_ENTRY = re.compile(LIST_ITEM)
_NAMES_A_NOTE = r"(?:\.md\b|\[\[)"
_NESTED = re.compile(r"(?:\n[ \t]+\S.*)*")

EMPTY_INDEX = b"# Memory\n"


def add_entry(draft: Draft, store: Store, path: str, note: Note, nested: str = "") -> None:
    """List a note in its store's index, in a store that has or should have one. `nested` goes under its line."""
    _add_entries(draft, store, {path: note}, nested)


def list_notes(draft: Draft, paths: Iterable[str]) -> None:
    """List notes of the draft, each in the index of its store."""
    memory, by_store = draft.memory, defaultdict[Store, dict[str, Note]](dict)
    for path in paths:
        if store := memory.places[path].store:
            by_store[store][path] = memory.notes[path]
    for store, notes in by_store.items():
        _add_entries(draft, store, notes)


def _add_entries(draft: Draft, store: Store, notes: dict[str, Note], nested: str = "") -> None:
    if not (store.index_path or store.profile == MEMORY):
        return
    index_path = store.index_path or store.prefix + HOST_INDEX
    if draft.read(index_path) is None:
        draft.write(index_path, EMPTY_INDEX)
    while notes:
        index = draft.document(index_path)
        places, found = IndexPlaces(draft.base, index), dict[str, Insertion]()
        for path, note in notes.items():
            found[path] = places.insertion_for(path, note)
            if found[path].starts_a_list:  # it goes in alone, since the others may then follow it
                found = {path: found[path]}
                break
        draft.edit(index_path, _new_lines(index, found, notes, nested))
        notes = {path: note for path, note in notes.items() if path not in found}


def _new_lines(index: Document, places: dict[str, Insertion], notes: dict[str, Note], nested: str) -> Iterator[Edit]:
    """Yield one edit for each place. In it, notes of a kind stay together."""
    order = {kind: at for at, kind in enumerate(dict.fromkeys(kind_of(path, notes[path]) for path in places))}
    edits: dict[int | None, list[Edit]] = defaultdict(list)
    for path in sorted(places, key=lambda path: (not places[path].joins_kin, order[kind_of(path, notes[path])])):
        place, note = places[path], notes[path]
        title, own = (
            _if_lasting(note.title or note.name) or stem_of(path),
            edits[place.model and place.model.span.start],
        )
        own.append(_new_line(index, place, path, title, _if_lasting(note.description), len(own) + 1))
    for own in edits.values():
        text = "".join(edit.text for edit in own)
        lines = text.rstrip("\n")
        yield own[0]._replace(text=lines + nested + text[len(lines) :])


def remove_entries(draft: Draft, *paths: str) -> list[str]:
    """Take notes out of every index, and return the text that went. Others on their lines stay listed."""
    memory, removed, swept = draft.memory, [], list[str]()
    leaving, names = set(paths), set(map(posixpath.basename, paths))
    for source, linked in sorted(memory.graph.targets.items()):
        if source in leaving or not memory.is_index(source):
            continue
        if not (leaving.isdisjoint(linked) and names.isdisjoint(memory.references[source].mentions)):
            document = draft.document(source)
            edits = [without_lines(document, span) for span in _bare_entries(document, leaving)]
            for entry in entries(document):
                targets = [memory.graph.resolve(source, link) or "" for link in entry.links]
                if not leaving.isdisjoint(targets):
                    own = _without_links(document, entry, [target in leaving for target in targets])
                    edits += own
                    swept += (
                        t
                        for k, t in zip(entry.links, targets, strict=True)
                        if t not in leaving and any(e.start <= k.start < e.end for e in own)
                    )
            removed += [document.text[start:end].strip("\n") for start, end, text in edits if not text]
            draft.edit(source, edits)
            if source in memory.host.supplements and not entries(draft.document(source)):
                draft.write(source, None)
    for path in dict.fromkeys(swept):  # it was only mentioned in another's entry, and now gets its own
        after = draft.memory
        is_listed = any(after.is_index(edge.source) for edge in after.graph.inbound(path))
        if path in after.notes and (store := after.places[path].store) and not is_listed:
            add_entry(draft, store, path, after.notes[path])
    return removed


def reword_entries(draft: Draft, path: str, old: str, new: str) -> None:
    """Let a note's index lines follow its description, unless someone gave them words of their own."""
    memory, old_hook = draft.memory, _shorten(old)
    for source in {edge.source for edge in memory.graph.inbound(path) if old and memory.is_index(edge.source)}:
        index, edits = draft.document(source), []
        for (start, end), listed in entries(index):
            in_table = index.text[start:end].lstrip().startswith("|")
            before, after = (hook.replace("|", "\\|") if in_table else hook for hook in (old_hook, _shorten(new)))
            at = index.text.find(before, listed[0].end, end)
            if at >= 0 and memory.graph.resolve(source, listed[0]) == path:
                edits.append(Edit(at, at + len(before), after))
        draft.edit(source, edits)


def without_lines(document: Document, lines: Span) -> Edit:
    return Edit(lines.start, min(lines.end + 1, len(document.text)), "")


def with_children(document: Document, entry: Entry) -> Span:
    """Return the span of an entry and the indented lines under it."""
    nested = _NESTED.match(document.text, entry.span.end)
    return Span(entry.span.start, nested.end() if nested else entry.span.end)


def words_around(text: str, offset: int) -> Span:
    """Return an index's line with the lines around it that speak of its note, since they name no other."""
    start, end = line_span(text, offset)
    is_heading = text.startswith("#", start)
    ends_it = f"#|.*{_NAMES_A_NOTE}" if is_heading else f"#|.*{_NAMES_A_NOTE}|{LIST_ITEM}|$"
    end = after.start() if (after := re.compile(f"\n(?={ends_it})", re.M).search(text, end)) else len(text)
    # Above a wrapped line is the start of its item or paragraph, and above an indented item is its parent.
    while start and (text[start].isspace() or not (is_heading or _ENTRY.match(text, start))):
        above = line_span(text, start - 1)
        if not re.fullmatch(rf"(?!#|.*{_NAMES_A_NOTE}).*\S.*", text[slice(*above)]):
            break
        start = above.start
    return Span(start, end)


def with_own_lines(document: Document, entry: Entry) -> Span:
    """Return an entry with the lines under it, unless those list other notes."""
    whole = with_children(document, entry)
    return entry.span if re.search(_NAMES_A_NOTE, document.text[entry.span.end : whole.end]) else whole


def _without_links(index: Document, entry: Entry, leaving: list[bool]) -> list[Edit]:
    """Return the edits that take some links out of an entry, each with the words that it leads."""
    text, links = index.text, entry.links
    # A link after a comma or the like starts a part of its own. Any other is mentioned in passing.
    separators = [re.search(r"(?:[,;·/&+]| and|, and)\s*$", text[entry.span.start : link.start]) for link in links]
    leads = [at for at, separator in enumerate(separators) if separator or not at]
    if all(leaving[at] for at in leads):
        return [without_lines(index, with_own_lines(index, entry))]
    starts = {
        at: entry.span.start + len(text[entry.span.start : entry.span.start + found.start()].rstrip())
        for at in leads
        if (found := separators[at])
    }
    edits = [edit for at, link in enumerate(links) if leaving[at] and at not in leads and (edit := unlink(index, link))]
    first_kept = next(at for at in leads if not leaving[at])
    if first_kept:
        edits.append(Edit(links[0].start, links[first_kept].start, ""))
    for at, following in zip(leads, [*leads[1:], None], strict=True):
        if leaving[at] and at > first_kept:
            # In "[a], [b] — both about x", the last words are those of both.
            is_shared = following is None and starts[at] == links[at - 1].end
            is_row = text[entry.span.start : links[0].start].lstrip().startswith("|")
            edits.append(
                Edit(
                    starts[at],
                    starts[following] if following else links[at].end if is_shared or is_row else entry.span.end,
                    "",
                )
            )
    return edits


def _bare_entries(index: Document, paths: set[str]) -> Iterator[Span]:
    """Yield the entries that open with a file's name, and neither link to it nor name another."""
    folder = posixpath.dirname(index.path)
    for line in re.finditer(rf"(?m)^(?:{_ENTRY.pattern})[ *`]*([\w./-]+\.md)\b(.*)", index.text):
        if (line[1] in paths or posixpath.join(folder, line[1]) in paths) and not re.search(r"\.md\b|\[\[", line[2]):
            yield Span(*line.span())


def _if_lasting(text: str) -> str:
    """Return the text, or "" if it holds a secret or a "yesterday", which must not be copied into the index."""
    return "" if any(find_secrets(text)) or any(find_phrases(Document("", text.encode()))) else text


def _new_line(index: Document, place: Insertion, path: str, title: str, hook: str, distance: int) -> Edit:
    text, line = index.text, entry_line(index, place.model, path, title, hook, distance)
    if place.model and not place.heading:
        end = with_children(index, place.model).end
        return Edit(end, end, f"\n{line}")
    if place.heading:
        return appended(text, "\n".join([f"{place.heading}\n", *table_head(index, place.model), line]))
    last_line = text[: place.end].rstrip().rpartition("\n")[2]
    if last_line.lstrip().startswith("|"):  # a table with no rows yet
        line = _table_row(last_line, 0, _link(index, None, path, title), _shorten(hook))
    return appended(text[: place.end], line)


def entry_line(index: Document, model: Entry | None, path: str, title: str, hook: str, distance: int = 1) -> str:
    """Return a line in the format of the `model`, to stand so many lines below it."""
    link, hook = _link(index, model, path, title), _shorten(hook)
    if model is None:
        return f"- {link} — {hook}" if hook else f"- {link}"
    line = index.text[slice(*model.span)]
    if line.lstrip().startswith("|"):
        column = len(re.findall(r"(?<!\\)\|", index.text[model.span.start : model.links[0].start])) - 1
        return _table_row(line, column, link, hook)
    marker = line.split()[0]
    marker = f"{int(marker[:-1]) + distance}{marker[-1]}" if marker[0].isdigit() else marker
    separator = re.match(r"\**(: | [-–—]+ )", index.text[model.links[0].end : model.span.end])
    return f"{marker} {link}{separator[1] if separator else ' — '}{hook}" if hook else f"{marker} {link}"


def _table_row(model: str, column: int, link: str, hook: str) -> str:
    cells = [""] * max(1, len(re.findall(r"(?<!\\)\|", model.strip().rstrip("|"))))
    cells[-1 if column < len(cells) - 1 else 0] = hook
    cells[min(column, len(cells) - 1)] = link
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _link(index: Document, model: Entry | None, path: str, title: str) -> str:
    target = path_from(index.path, path)
    if model and model.links[0].kind == WIKILINK:
        return f"[[{target[:-3] if '/' in model.links[0].target else stem_of(path)}]]"
    return f"[{as_text(title)}]({link_destination(target)})"


def _shorten(hook: str) -> str:
    if len(hook) > _HOOK_LENGTH:
        hook = (hook[:_HOOK_LENGTH].rpartition(" ")[0] or hook[:_HOOK_LENGTH]).rstrip(",;:") + "…"
    return as_text(hook)


def table_head(index: Document, row: Entry | None) -> list[str]:
    if row is None or not index.text[slice(*row.span)].lstrip().startswith("|"):
        return []
    heads = re.findall(r"(?m)^[ \t]*\|.*\n[ \t]*\|[-:| \t]+$", index.text[: row.span.start])
    return heads[-1:]


def size_after(document: Document, edits: list[Edit]) -> Size:
    return measure(Document(document.path, apply_edits(document.data, edits)))
