"""A note's wording as numbers, which are cheap to keep and to compare."""

import unicodedata
from array import array
from collections.abc import Iterable
from itertools import combinations, pairwise
from operator import xor
from posixpath import basename, splitext
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from memlint.notes.edits import blank
from memlint.notes.fields import text_field
from memlint.notes.statements import non_assertions, wordings
from memlint.notes.terms import terms

if TYPE_CHECKING:
    from memlint.notes.document import Document

_SMALLEST_SHINGLES = 5
_MIN_BODY_TERMS = 5
_ONE_LINER = 20
# The low bits of a key say what sharing it suggests.
COPY, TOPIC, LABEL = range(3)


class Signature(NamedTuple):
    """Packed arrays: read the first two with `unpack_terms`, and the others with `unpack_hashes`."""

    terms: bytes  # the body's, in order
    topic: bytes  # the distinct terms of the name and description, and of a very short body
    claims: bytes  # for each statement, what it is about
    wordings: bytes  # for each statement, what exactly it says

    def keys(self, labels: Iterable[str]) -> bytes:
        """Return keys, one of which two notes almost surely share if they are copies or share a topic or a label."""
        body = unpack_terms(self.terms)
        neighbours = set(map(xor, body, body[1:])) - {0}  # quicker than hashing each pair; 0 is any doubled word
        smallest = sorted(neighbours)[:_SMALLEST_SHINGLES] if len(body) >= _MIN_BODY_TERMS else []
        # The whole text is a key too, so that an exact copy stands out among many notes from one template.
        copies = [*map(hash, combinations(smallest, 2)), hash(tuple(body))] if smallest else []
        named = {crc32(folded_label(label).encode(errors="replace")) << 2 for label in labels if label}
        found = {COPY: copies, TOPIC: unpack_terms(self.topic), LABEL: named}
        return array("q", [key_for(kind, value) for kind, values in found.items() for value in values]).tobytes()

    def wording_of(self) -> dict[int, int]:
        """Return, for each claim, what exactly the note says."""
        return dict(zip(unpack_hashes(self.claims), unpack_hashes(self.wordings), strict=True))


def folded_label(label: str) -> str:
    """Return a name or description without its case, separators and full stop."""
    return unicodedata.normalize("NFC", label).casefold().replace("_", " ").replace("-", " ").removesuffix(".")


def key_for(kind: int, value: int) -> int:
    return value & ~0b11 | kind


def kind_of(key: int) -> int:
    return key & 0b11


def unpack_terms(packed: bytes) -> "array[int]":
    return array("I", packed)


def unpack_hashes(packed: bytes) -> "array[int]":
    return array("q", packed)


def shingles(sequence: Iterable[int]) -> set[int]:
    return set(map(hash, pairwise(sequence)))


def sign(document: "Document") -> Signature:
    text, header, others = document.text, document.header, non_assertions(document)
    body: list[int] = []
    claims = {}
    if description := header.place("description"):
        claims = {claim: hash(said) for said, claim in wordings(text[description.value : description.end]) if claim}
    for said, claim in wordings(blank(text, others)[header.body :]):
        body += said
        if claim:
            claims[claim] = hash(said)
    done = 0
    for start, end in sorted(others):  # they nest
        body += terms(text[max(start, done) : end])
        done = max(done, end)
    name = text_field(header.fields, "name") or splitext(basename(document.path))[0]
    topic = f"{name} {text_field(header.fields, 'description') or document.title}"
    about = dict.fromkeys(terms(topic) + (body if len(body) <= _ONE_LINER else []))
    packed = array("I", body), array("I", about), array("q", claims), array("q", claims.values())
    return Signature(*(numbers.tobytes() for numbers in packed))
