"""`add`, `update` and `verify`: writing what a note says."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.freshness import ingested_sources
from memlint.memory.inbox import captures, inboxes
from memlint.memory.index_file import add_entry, reword_entries, without_lines
from memlint.memory.personal import draft_for
from memlint.memory.relink import follow_name
from memlint.memory.truth.judged_claims import corrections
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits, decode, line_span
from memlint.notes.fields import TYPES, says_private, timestamp_on
from memlint.notes.header_edits import new_note, require_valid
from memlint.notes.limits import MAX_BYTES, Unreadable
from memlint.notes.phrase_dates import absolute
from memlint.notes.phrases import find_phrases
from memlint.notes.shapes import PARTS, missing_parts, with_parts
from memlint.notes.text import did_you_mean, quoted
from memlint.records import map_text
from memlint.storage.facts import Note
from memlint.storage.layout import STEERING, stem_of
from memlint.write.change import PAGES, Outcome, locate, require_text, stamp
from memlint.write.naming import new_note_path
from memlint.write.unmasking import unmasked

_WENT_PERSONAL = "This repository is a team's, so the note went to your personal store."

VERIFIABLE = (*PAGES, *STEERING)


def add_note(
    draft: Draft,
    kind: str,
    description: str,
    body: str = "",
    *,
    name: str | None = None,
    parts: Mapping[str, str] | None = None,
    fields: Mapping[str, Any] | None = None,
    common: bool = False,
) -> Outcome:
    """Write a new note and its index line. `parts` are labelled paragraphs, such as Why."""
    require_text(description=description, name=name, body=body or None, **(parts or {}))
    today, kind = draft.base.today, _known_type(draft, kind)
    extra = {key: value for key, value in (fields or {}).items() if value is not None}
    if taken := extra.keys() & {"name", "description", "type", "metadata"}:
        raise Refused(f"`{min(taken)}` can't be set as an extra field. Use its own option.")
    description, notices = resolve_dates(" ".join(_clean(description).split()), today)
    body = with_parts(_clean(body) or description, kind, parts or {})
    if kind == "blocker" and "Date" in missing_parts(body, PARTS[kind]):
        body = with_parts(body, kind, {"Date": str(today)})
    body, dated = resolve_dates(_clean(body), today)

    owner = draft_for(draft, any(says_private(*field) for field in [("type", kind), *extra.items()]))
    store = owner.base.home(common)
    folder = store.prefix + ("sessions/" if kind == "session" else "")
    path = new_note_path(owner, folder, name, description, today if kind == "session" else None)
    owner.write(
        path, new_note({"name": name or stem_of(path), "description": description, "type": kind, **extra}, body)
    )
    if kind != "session":
        add_entry(owner, store, path, Note(name or stem_of(path), description, kind, "", extra))
    notices += dated
    if owner is not draft:
        notices.append(_WENT_PERSONAL)
    return Outcome("added", owner.label(path), notices=tuple(dict.fromkeys(notices)))


def update_note(
    draft: Draft,
    wanted: str,
    *,
    body: str | None = None,
    append: str | None = None,
    description: str | None = None,
    fields: Mapping[str, Any] | None = None,
) -> Outcome:
    """Replace a note's body, add to it, or set its fields (None removes one), with the checks of `add_note`."""
    require_text(body=body, description=description, addition=append or None)
    owner, path = found = locate(draft, wanted)
    document, today = owner.document(path), draft.base.today
    require_valid(document)
    body, description, changes = map_text(
        (body, description, dict(fields or {})), lambda text, _: unmasked(text, document)
    )
    if "metadata" in changes:  # it would replace every field that is there
        raise Refused("`metadata` can't be set as a whole. Set each of its fields by its own name.")
    notices: list[str] = []
    if changes.get("type"):
        changes["type"] = _known_type(owner, str(changes["type"]))
    if description is not None:
        earlier = owner.memory.notes[path].description
        description, notices = resolve_dates(" ".join(_clean(description).split()), today, earlier)
        changes = {"description": description, **changes}
        reword_entries(owner, path, earlier, description)
    if "type" in changes and "name" not in document.header.fields:
        changes = {"name": stem_of(path), **changes}
    if body is not None or append:
        old = document.body.strip("\n")
        text = "\n\n".join(filter(None, [old if body is None else _clean(body), _clean(append or "")]))
        text, dated = resolve_dates(text, today, old)
        start = len(document.text) - len(document.body.lstrip("\n"))
        gap = "\n" if start and document.text[start - 1] != "\n" else ""
        owner.edit(path, [Edit(start, len(document.text), f"{gap}{text}\n")])
        notices += dated
    notices += _take_from_inboxes(owner, append, path) if append else []
    before = owner.memory if "name" in changes else None
    stamp(owner, path, changes)
    if before:
        follow_name(owner, before, path)
    action = "unchanged" if owner.read(path) == document.data else "updated"
    return Outcome(action, found.label, notices=tuple(notices))


def _take_from_inboxes(draft: Draft, text: str, home: str) -> list[str]:
    """Remove the inbox lines that say just this, now that it is filed, and return notices of that."""
    memory, notices = draft.base, []
    for inbox in (inbox for inbox in inboxes(memory) if inbox != home):
        if filed := [capture.span for capture in captures(memory, inbox) if capture.words == text.strip()]:
            draft.edit(inbox, [without_lines(memory.document(inbox), span) for span in filed])
            notices.append(f"Removed its line from {inbox}.")
    return notices


def verify_note(draft: Draft, wanted: str, expires: date | None = None) -> Outcome:
    """Record that a note was read today, and still holds."""
    owner, path = found = locate(draft, wanted, VERIFIABLE)
    memory = owner.base
    require_valid(owner.document(path))
    if memory.notes[path].day("verified") != memory.today:
        stamp(owner, path, {"verified": memory.today})
    elif corrections(memory, [path]) or any(
        memory.snapshot.files[path].startswith(filing.page_id) for filing in ingested_sources(memory).get(path, ())
    ):
        # Only a change to the file shows that this check came after today's sources, or today's commits.
        stamp(owner, path, {"verified": timestamp_on(memory.today)})
    if expires:
        stamp(owner, path, {"expires": expires})
    last_day = expires or memory.notes[path].day("expires")
    lapsed = (
        [f"It expired on {last_day}. `--expires DATE` moves that on."] if last_day and last_day < memory.today else []
    )
    return Outcome("verified", found.label, notices=tuple(lapsed))


def _known_type(draft: Draft, kind: str) -> str:
    known = (*TYPES, *draft.base.config.types)
    if (kind := kind.strip().lower()) not in known:
        raise Refused(f"{kind!r} is not a type of note.{did_you_mean(kind, known)} The types are {', '.join(known)}.")
    return kind


def _clean(text: str) -> str:
    """Return text as it goes into a note's body. Raises Refused for text that no note can hold."""
    data = text.encode(errors="surrogatepass")
    if len(data) > MAX_BYTES:
        raise Refused(f"the text is larger than {MAX_BYTES // 2**20} MiB. Write one fact in each note.")
    try:
        document = Document("", data).parsed()
    except Unreadable as error:
        raise Refused(f"the text can't be used, since {error}.") from None
    if document.header.fields.keys() & {"name", "description", "type"}:
        raise Refused("the text starts with frontmatter. Give the body alone, and set its fields with options.")
    return re.sub(r"\A\s*\n", "", decode(data)).rstrip()


def resolve_dates(text: str, today: date, earlier: str = "") -> tuple[str, list[str]]:
    """Return the text with a date for each plain "yesterday", and notices of that. A line that `earlier` had stays."""
    document, old_lines = Document("", text.encode()), set(earlier.split("\n"))
    edits, notices = [], []
    for start, end, phrase, is_certain, _ in find_phrases(document):
        line = document.text[slice(*line_span(document.text, start))]
        if is_certain and line not in old_lines and (words := absolute(document.prose, start, today)):
            edits.append(Edit(start, end, words))
            notices.append(f"Wrote {quoted(words)} for {quoted(phrase)}.")
    return apply_edits(document.data, edits).decode(), list(dict.fromkeys(notices))
