"""`ingest`: filing raw material as evidence, and marking the pages that must take it in."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.inbox import inboxes, line_for
from memlint.memory.memory import Memory
from memlint.memory.privacy import is_private_instructions
from memlint.memory.topics import Topics
from memlint.notes.document import Document
from memlint.notes.edits import appended
from memlint.notes.fields import parse_day, timestamp_on
from memlint.notes.header_edits import new_note
from memlint.notes.limits import MAX_BYTES, Unreadable
from memlint.notes.records import day_in_name, without_days
from memlint.notes.secrets import mask
from memlint.notes.words import estimate_tokens, slugify
from memlint.storage.layout import Role, scope_of, scope_prefix
from memlint.storage.roles import INBOX, SPARE_INBOX
from memlint.write.captions import transcript_text
from memlint.write.change import Outcome
from memlint.write.scopes import has_scopes

SHARED = "Filed sources are committed with the repository, so all who can read it can read them."
_CAPTIONS = (".vtt", ".srt")
_SUFFIXES = (".md", ".markdown", ".txt", ".text", *_CAPTIONS)
_BEARS_ON = 0.2  # the cosine from which a page counts as behind a source
_MAX_PAGES = 5
_HEADER_TOKENS = 1000  # the most that filing adds


def ingest_files(
    draft: Draft,
    files: Sequence[Path],
    *,
    origin: str | None = None,
    day: date | None = None,
    pages: Sequence[str] = (),
    redact: bool = False,
    common: bool = False,
) -> list[Outcome]:
    """File copies under `sources/`. `pages` replace the ones that would be found by their words."""
    memory = draft.base
    if has_scopes(memory) and not (common or memory.layer.scope):
        raise Refused(
            "this memory has scopes, and every project would see a source that is filed here. "
            "Run this in the project that it belongs to, or add --common."
        )
    folder = f"{'' if common else memory.layer.base}sources/"
    named = [memory.find_note(page, (Role.NOTE,)) for page in pages]
    if stray := next((page for page in named if scope_of(page) not in (None, scope_of(folder))), None):
        raise Refused(f"{stray} belongs to one project, and a common source must not name it.")
    topics, outcomes = Topics(memory, scope_of(folder)), []
    for file in files:
        original = _read(file, redact)
        body = _body(file, original)
        if filed := _already_filed(draft.memory, body, scope_of(folder)):
            outcomes.append(Outcome("unchanged", filed, notices=(f"{file.name} is filed there already.",)))
            continue
        written = day or _day_of(file, original) or memory.today
        bearing = named or topics.nearest(body, _BEARS_ON, _MAX_PAGES)
        fields = {
            "origin": origin or file.name,  # its folder would tell about this machine
            "date": written,
            "ingested": timestamp_on(memory.today),
            "bears_on": {page: memory.snapshot.files[page][:12] for page in bearing},
        }
        is_private = original.header.is_private or is_private_instructions(file.name)
        title = slugify(without_days(mask(file.stem))) or "source"
        path = draft.free_path(f"{folder}{written}-{title}")
        draft.write(path, new_note(fields | ({"private": True} if is_private else {}), body))
        _queue(draft, path)
        notices = [f"It bears on {page}, which is behind its sources until edited or verified." for page in bearing]
        notices = notices or ["It bears on no page yet. It waits in the inbox until a note links to it."]
        outcomes.append(Outcome("filed", path, file.name, tuple(notices)))
    if any(outcome.action == "filed" for outcome in outcomes):
        outcomes[-1] = outcomes[-1]._replace(notices=(*outcomes[-1].notices, SHARED))
    return outcomes


def _read(file: Path, redact: bool) -> Document:
    if file.suffix.lower() not in ("", *_SUFFIXES):
        raise Refused(f"{file} is not a kind of file that can be filed. Save it as {', '.join(_SUFFIXES)}.")
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        document = Document(file.name, data).parsed()
    except Unreadable as error:
        raise Refused(f"{file} can't be filed, since {error}. Save it as UTF-8, in parts if it is large.") from None
    if not redact and (secret := next(iter(document.secrets), None)):
        raise Refused(
            f"{file}:{document.position(secret.start)[0]} holds a credential ({secret.kind}), so nothing was filed. "
            "With --redact, the copy gets asterisks in its place."
        )
    return Document(file.name, document.masked.encode())


def _body(file: Path, original: Document) -> str:
    text = original.text
    if file.suffix.lower() in _CAPTIONS or text.startswith("WEBVTT"):
        text = transcript_text(text) or ""
    elif original.header.block and original.header.readable:
        # Its own frontmatter is part of the evidence, and must not mix with the filing's.
        text = f"````yaml\n{text[slice(*original.header.block)]}````\n{original.body}"
    if not text.strip():
        raise Refused(f"{file} holds no text, so there is nothing to file.")
    return text.strip("\n").rstrip()


def _day_of(file: Path, original: Document) -> date | None:
    """Return the day that the material itself gives."""
    return parse_day(original.header.fields.get("date")) or day_in_name(file.stem)


def _already_filed(memory: Memory, body: str, scope: str | None) -> str | None:
    """Return the source that has this text already. A copy in one scope doesn't serve the top level."""
    tokens = estimate_tokens(body)
    alike = (
        path for path, note in memory.with_role(Role.SOURCE).items() if 0 <= note.tokens - tokens <= _HEADER_TOKENS
    )
    seen = (path for path in alike if scope_of(path) in (None, scope))
    return next((path for path in seen if memory.document(path).body.strip() == body.strip()), None)


def _queue(draft: Draft, source: str) -> None:
    """Add a line for a filed source to the inbox of its scope."""
    memory, scope = draft.base, scope_of(source)
    usual = memory.home().prefix if memory.layer.stores else f"{scope_prefix(scope)}wiki/"
    free = next(usual + name for name in (INBOX, SPARE_INBOX) if usual + name not in memory.signs.pages)
    inbox = next((path for path in inboxes(memory) if scope_of(path) == scope), free)
    if draft.read(inbox) is None:
        draft.write(inbox, b"# Inbox\n")
    draft.edit(inbox, [appended(draft.document(inbox).text, line_for(inbox, source))])
