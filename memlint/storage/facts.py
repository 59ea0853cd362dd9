"""What is worth keeping about a file, in a few compact tables that each load on their own."""

import marshal
import re
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from memlint.hosts.agents import has_imports, is_about_the_user
from memlint.hosts.loading import Size, is_conditional, loaded_text, measure
from memlint.notes.document import Document
from memlint.notes.fields import Fields, items_of, parse_day, text_field
from memlint.notes.limits import Unreadable
from memlint.storage.cache import digest
from memlint.storage.layout import LIVE, FileRole, Role
from memlint.storage.tables import Extractor, File, Row

if TYPE_CHECKING:
    from memlint.notes.signature import Signature

_SIGNED = r"(?im)^\W{0,4}(?:date|created|session(?: date)?|discovered|reviewed(?: on)?)\W{1,5}.{0,20}20\d\d"
_POINTER = (
    r"(?i)[\s#>*_\[]*(?:deprecated|obsolete|superseded|moved|merged|replaced|redirect)\b.{0,150}(?:\.md\b|\]\]).{0,60}"
)
_STUBS = ("stub", "alias", "redirect", "placeholder")
ONE_FACT = 300  # tokens
_OPENING = 400  # characters
LinkRow = tuple[str, str, str, int, int, str]  # the fields of a `Link`


class Note(NamedTuple):
    name: str
    description: str
    type: str
    title: str  # the `title` field, or the heading of the whole note
    fields: Fields  # all the others, with `metadata:` lifted
    tokens: int = 0
    is_listing: bool = False  # mostly links, as a sub-index is
    is_private: bool = False  # by its own fields or name
    opens_with_date: bool = False  # its opening lines say on which day it was written
    is_stub: bool = False  # it only holds a page's place, or says where its text went
    is_of_the_past: bool = False  # a record, or tied to a day

    @property
    def summary(self) -> str:
        return self.description or self.title

    @property
    def status(self) -> str:
        return str(self.fields.get("status") or "")

    @property
    def is_one_fact(self) -> bool:
        """Whether it is short. A longer note mostly tells how something was learnt."""
        return self.tokens <= ONE_FACT

    def day(self, field: str) -> date | None:
        return parse_day(self.fields.get(field))

    def listed(self, field: str) -> list[str]:
        """Return a field such as `paths` or `tags` as a list, however it was written."""
        return items_of(field, self.fields.get(field))


class References(NamedTuple):
    """The first three fields are read for every note. The rest stays packed until it is needed."""

    likely_targets: tuple[str, ...]  # for each link, the file that it first of all means; "" if it has an anchor
    mentions: tuple[str, ...]  # markdown file names that the text holds outside its links
    link_ends: str  # the `typo_keys_of_link` of them all, with a NUL between each two
    packed: bytes

    @property
    def links(self) -> list[LinkRow]:
        rows: list[LinkRow] = marshal.loads(self.packed)[0]
        return rows

    @property
    def anchors(self) -> tuple[str, ...]:
        return tuple(marshal.loads(self.packed)[1])


class PairKeys(NamedTuple):
    """Enough to tell that a note matches no other. The first three are packed as in a `Signature`."""

    keys: bytes
    topic: bytes
    claims: bytes
    version: int  # stands for its path and its text


class Claims(NamedTuple):
    keys: tuple[str, ...]  # by which a change finds the notes that it may concern
    cited_paths: tuple[str, ...]
    packed: bytes

    @property
    def names(self) -> set[str]:
        """What the claims are about."""
        return {name for _, (_, name, *_), *_ in marshal.loads(self.packed)}


class LoadedSize(NamedTuple):
    """An index or instruction file as the host takes it in."""

    imports: tuple[LinkRow, ...]
    lines: int
    units: int
    cut: int | None  # where an index stops loading
    bytes: int
    tokens: int
    conditional: bool  # as a rule file, it would not load in every session

    @property
    def fullness(self) -> float:
        """The share of the cap that it uses, if it is an index."""
        return Size(self.lines, self.units, self.cut).fullness


def is_of_another_author(place: FileRole, fields: Fields) -> bool:
    """Return whether a wiki's page copies or retells an outside document, whose links and dates are not the store's."""
    addresses = (
        str(value) for key, value in fields.items() if re.fullmatch(r"(?i)(?:source[-_]?)?url|source|link", key)
    )
    is_composed = place.store is not None and not place.is_in_agent_store
    return is_composed and (fields.get("type") in ("source", "clipping") or any("://" in value for value in addresses))


def is_listing(file: File) -> bool:
    document = file.document
    links = document.markdown.find("link", "wikilink")
    if len(links) < 3:
        return False
    linked = {document.position(link.start)[0] for link in links}
    lines = [line for line in document.body.split("\n") if line.strip(" |-:") and not line.startswith("#")]
    return len(linked) >= max(3, 0.6 * len(lines))


def read_note(data: bytes) -> Note | None:
    """Return the facts of a version that no snapshot holds, or None if it can't be read."""
    try:
        return Note(*_note(File(Document("", data), FileRole(Role.NOTE)), None))
    except Unreadable:
        return None


def _note(file: File, earlier: Row | None) -> Row:
    from memlint.notes.words import estimate_tokens

    document, main = file.document, ("name", "description", "type")
    fields = document.header.fields
    others = {key: value for key, value in fields.items() if key not in main}
    kinds = (
        is_listing(file),
        document.header.is_private or is_about_the_user(document.path),
        _is_signed(document.body),
        _is_stub(document),
        _is_of_the_past(document),
    )
    return (*(text_field(fields, key) for key in main), document.title, others, estimate_tokens(document.text), *kinds)


@lru_cache(256)  # two tables ask
def _is_of_the_past(document: Document) -> bool:
    from memlint.notes.records import is_of_the_past

    name, kind = (text_field(document.header.fields, key) for key in ("name", "type"))
    return is_of_the_past(document.path, kind, (name, document.title))


def _is_signed(body: str) -> bool:
    """Return whether a body opens with its date: as a label or, unless it is a short fact, in its first line."""
    from memlint.notes.phrase_patterns import ON_A_DAY

    if "20" not in (opening := body[:_OPENING]):
        return False
    return bool(re.search(_SIGNED, opening) or (len(body) > _OPENING and re.match(ON_A_DAY, opening.strip()[:120])))


def _is_stub(document: Document) -> bool:
    if len(document.body) > _OPENING:
        return False
    labels = (text_field(document.header.fields, key).lower() for key in ("type", "status"))
    return any(label in _STUBS for label in labels) or re.fullmatch(_POINTER, document.body.strip()) is not None


def _references(file: File, earlier: Row | None) -> Row:
    from memlint.notes import links
    from memlint.notes.anchors import anchors
    from memlint.notes.link_names import typo_keys_of_link

    document = file.document
    found = list(links.links(document))
    mentioned = links.mentions(document) - {link.target.rpartition("/")[2] for link in found}
    likely = tuple("" if link.anchor else links.likely_target(document.path, link) for link in found)
    details = (list(map(tuple, found)), anchors(document))
    ends = {end for link in found for name in (link.target, link.label) if name for end in typo_keys_of_link(name)}
    return likely, tuple(sorted(mentioned)), "\0".join(ends), marshal.dumps(details)


@lru_cache(256)
def signature_of(document: Document) -> "Signature":
    """Return a file's signature, which two tables need."""
    from memlint.notes.signature import sign

    return sign(document)


def _signature(file: File, earlier: Row | None) -> Row:
    return tuple(signature_of(file.document))


def _pair_keys(file: File, earlier: Row | None) -> Row:
    signature, fields = signature_of(file.document), file.document.header.fields
    labels = [text_field(fields, "name"), text_field(fields, "description")]
    version = int(digest(f"{file.document.path}\0{file.document.text}")[:15], 16)
    return signature.keys(labels), signature.topic, signature.claims, version


def _loading(file: File, earlier: Row | None) -> Row:
    from memlint.notes.links import imports
    from memlint.notes.words import estimate_tokens

    document = file.document
    tokens = estimate_tokens(loaded_text(document))
    imported = tuple(map(tuple, imports(document))) if has_imports(document.path) else ()
    return (imported, *measure(document), len(document.data), tokens, is_conditional(document))


def _claims(file: File, earlier: Row | None) -> Row:
    from memlint.notes.claims.claim import Kind
    from memlint.notes.claims.extract import mentions

    found = mentions(file.document) if file.place.role in LIVE else []
    cited = {said.claim.name: None for said in found if said.claim.kind == Kind.PATH}
    if file.place.role == Role.LOG or _is_of_the_past(file.document):  # only its plans say anything of today
        found = [said for said in found if said.is_planned]
    rows = [(said.keys, (str(said.claim.kind), *said.claim[1:]), *said[1:]) for said in found]
    return tuple({key for row in rows for key in row[0]}), tuple(cited), marshal.dumps(rows)


def _anchors(file: File, earlier: Row | None) -> Row:
    from memlint.notes.anchors import anchors

    return tuple(anchors(file.document))


ANCHORS = Extractor("anchors", _anchors)  # for markdown that is linked to, but is not memory
CLAIMS = Extractor("claims", _claims)
NOTES = Extractor("notes", _note)
REFERENCES = Extractor("references", _references)
SIGNATURES = Extractor("signatures", _signature)
PAIR_KEYS = Extractor("pair keys", _pair_keys)
LOADING = Extractor("loading", _loading)
