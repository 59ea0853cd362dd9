"""What is worth keeping about a file, in a few compact tables that each load on their own."""

from __future__ import annotations

import marshal
import re
from datetime import date
from typing import Any, NamedTuple

from memlint.hosts.loading import Size, loaded_text, measure
from memlint.notes.document import Document
from memlint.notes.fields import TYPES, Fields, as_list, parse_day, text_field
from memlint.notes.limits import Unreadable
from memlint.storage.layout import NOTE, FileRole
from memlint.storage.tables import Extractor, File, Row, open_document

_LOOKING_BACK = r"(?i)(?<![a-z])(?:retro(?:spective)?|post-?mortem)(?![a-z])"
_FINISHED_WORK = (
    r"(?i)(?<![a-z])(?:(?:session|pr|issue)-?\d+|complete|completion|summary|report|results|findings|investigation|"
    r"audit|(?:january|february|march|april|may|june|july|august|september|october|november|december)-20\d\d)(?![a-z])"
)
_SERIES = r"\d{4}-?\d\d-?\d\d|\d{4}-\d\d\b"


LinkRow = tuple[str, str, str, int, int]  # the fields of a `Link`


class Note(NamedTuple):
    name: str
    description: str
    type: str
    title: str  # the `title` field, or the first heading
    fields: Fields  # all the others, with `metadata:` lifted
    tokens: int
    is_listing: bool  # mostly links, as a sub-index is

    @property
    def status(self) -> str:
        return str(self.fields.get("status") or "")

    @property
    def is_private(self) -> bool:
        return self.type == "user" or self.fields.get("private") is True

    def day(self, field: str) -> date | None:
        return parse_day(self.fields.get(field))

    def listed(self, field: str) -> list[str]:
        """A field such as `paths` or `tags`, as a list however it was written."""
        return as_list(self.fields.get(field))


class References(NamedTuple):
    """Every check reads the first three fields of every note. The rest stays packed until it is needed."""

    likely_targets: tuple[str, ...]  # for each link, the file that it first of all means; "" if it has an anchor
    mentions: tuple[str, ...]  # markdown file names that the text holds outside its links
    cited_paths: tuple[str, ...]
    packed: bytes

    @property
    def links(self) -> list[LinkRow]:
        rows: list[LinkRow] = marshal.loads(self.packed)[0]
        return rows

    @property
    def cited(self) -> list[tuple[str, int, int]]:
        """Each cited path, with its span."""
        spans = marshal.loads(self.packed)[1]
        return [(path, start, end) for path, (start, end) in zip(self.cited_paths, spans, strict=True)]

    @property
    def anchors(self) -> tuple[str, ...]:
        return tuple(marshal.loads(self.packed)[2])


class LoadedSize(NamedTuple):
    """An index or instruction file as the host takes it in."""

    imports: tuple[LinkRow, ...]
    lines: int
    units: int
    cut: int | None  # where an index stops loading
    bytes: int
    tokens: int
    conditional: bool  # has a usable `paths:`

    @property
    def fullness(self) -> float:
        """The share of the cap that it uses, if it is an index."""
        return Size(self.lines, self.units, self.cut).fullness


def is_dated(path: str) -> bool:
    """Whether the file's name ties it to a day or a month."""
    return re.search(_SERIES, path.rpartition("/")[2]) is not None


def is_record(path: str, note: Note) -> bool:
    """Whether a note tells what happened once, and so stays true as the code moves on."""
    name = path.rpartition("/")[2]
    if note.type == "session" or re.search(_LOOKING_BACK, name):
        return True
    # A note with one of our types states a fact, whatever it is called.
    return note.type not in TYPES and (is_dated(path) or re.search(_FINISHED_WORK, name) is not None)


def is_listing(file: File) -> bool:
    document = file.document
    links = document.markdown.find("link", "wikilink")
    if len(links) < 3:
        return False
    linked = {document.position(link.start)[0] for link in links}
    lines = [line for line in document.body.split("\n") if line.strip(" |-:") and not line.startswith("#")]
    return len(linked) >= max(3, 0.6 * len(lines))


def has_paths(document: Document) -> bool:
    """Whether the host would load this rule file only for certain files."""
    header = document.header
    valid = all(problem.kind == "cut" or problem.key == "description" for problem in header.problems)
    place = header.places.get(("paths",))
    return bool(valid and place and document.text.startswith("paths", place.start) and as_list(header.raw["paths"]))


def read_note(data: bytes) -> Note | None:
    """The facts of a version that no snapshot holds. None if it can't be read."""
    try:
        return Note(*_note(File(open_document("", data), FileRole(NOTE)), None))
    except Unreadable:
        return None


def _note(file: File, earlier: Row | None) -> Row:
    from memlint.notes.words import estimate_tokens

    fields = file.document.header.fields
    main = ("name", "description", "type")
    others: dict[str, Any] = {key: value for key, value in fields.items() if key not in main}
    tokens = estimate_tokens(file.document.text)
    return (*(text_field(fields, key) for key in main), file.document.title, others, tokens, is_listing(file))


def _references(file: File, earlier: Row | None) -> Row:
    from memlint.notes import links

    document = file.document
    found = list(links.links(document))
    mentioned = links.mentions(document) - {link.target.rpartition("/")[2] for link in found}
    cited = links.cited_paths(document)
    likely = tuple("" if link.anchor else links.likely_target(document.path, link) for link in found)
    details = (list(map(tuple, found)), list(map(tuple, cited.values())), links.anchors(document))
    return likely, tuple(sorted(mentioned)), tuple(cited), marshal.dumps(details)


def _signature(file: File, earlier: Row | None) -> Row:
    return tuple(file.document.signature)


def _pair_keys(file: File, earlier: Row | None) -> Row:
    signature, fields = file.document.signature, file.document.header.fields
    return signature.keys([text_field(fields, "name"), text_field(fields, "description")]), signature.topic


def _loading(file: File, earlier: Row | None) -> Row:
    from memlint.notes.links import imports
    from memlint.notes.words import estimate_tokens

    document = file.document
    tokens = estimate_tokens(loaded_text(document))
    return (tuple(map(tuple, imports(document))), *measure(document), len(document.data), tokens, has_paths(document))


def _anchors(file: File, earlier: Row | None) -> Row:
    from memlint.notes.links import anchors

    return tuple(anchors(file.document))


ANCHORS = Extractor("anchors", _anchors)  # for markdown that is linked to, but is not memory
NOTES = Extractor("notes", _note)
REFERENCES = Extractor("references", _references)
SIGNATURES = Extractor("signatures", _signature)
PAIR_KEYS = Extractor("pair keys", _pair_keys)  # enough to tell that a note matches no other
LOADING = Extractor("loading", _loading)
