"""A note's wording as numbers, which are cheap to keep and to compare."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, combinations, pairwise
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from memlint.notes.edits import Span
from memlint.notes.words import BREAK, STOP_WORDS, spaced, words

if TYPE_CHECKING:
    from memlint.notes.document import Document

NEGATIONS = frozenset({"not", "never", "no", "cannot", "avoid", "dont"})
_FILLERS = STOP_WORDS | {"always", "ca", "wo", "longer"}  # "ca not", "wo not", "no longer"
_NUMERALS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve", "twenty", "thirty"]
# Things of which a project picks one. Statements that differ only within a family may conflict.
_FAMILIES = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "hourly daily nightly weekly monthly quarterly",
    "npm pnpm yarn bun",
    "pip poetry uv conda pipenv",
    "postgres postgresql mysql mariadb sqlite mongodb dynamodb",
    "redis memcached valkey",
    "kafka rabbitmq sqs",
    "aws gcp azure heroku vercel netlify",
    "jest vitest mocha",
    "pytest unittest",
    "tabs spaces",
    "enabled disabled",
    "allowed forbidden",
)
_FAMILY_OF = {word: family for family in _FAMILIES for word in family.split()}
_CHOOSING = frozenset({"use", "uses", "prefer", "prefers", "chose", "choose", "picked", "adopted"})
_STATEMENT_END = re.compile(r"[.!?;](?=[\s*]|$)|\n(?![a-z(`]| +[A-Za-z(`])|[。！？；]|:\*\*")
# References, tallies and past dates differ from note to note without disagreeing.
_NUMBERED = frozenset(
    "line lines pr prs adr rfc issue issues ticket chunk step phase part section session round item task case "
    "figure table sprint pass passed passing failed tests pytest commit score".split()
)
_YEARS = frozenset(map(str, range(2000, 2100)))
_SCHEDULING = frozenset({"is", "are", "will", "starts", "begins", "ends", "due", "expires", "ships", "launches"})
_FRAGMENT = r"[|#✅❌✓]|^\W*(?:No |[\w ./-]{1,40}\**:)|[A-Z]{2}-\d|\]\(|://"
_STATEMENT_TERMS = range(2, 21)
_SMALLEST_SHINGLES = 5
_MIN_BODY_TERMS = 5
_ONE_LINER = 20


class Signature(NamedTuple):
    """Packed arrays: read the first two with `unpack_terms`, and the others with `unpack_hashes`."""

    terms: bytes  # the body's words in order, stemmed and without stop words
    topic: bytes  # the distinct terms of the name and description, and of a very short body
    copies: bytes  # a near-verbatim copy almost surely shares one of these
    claims: bytes  # for each statement, its terms without numbers, negation and choice
    wordings: bytes  # for each statement, all its terms


def unpack_terms(packed: bytes) -> array[int]:
    return array("I", packed)


def unpack_hashes(packed: bytes) -> array[int]:
    return array("q", packed)


class _Vocabulary(dict[str, int]):
    """Word -> number, 0 for a word that doesn't count. As a dict, it can be mapped at C speed."""

    def __init__(self, reduce: Callable[[str], str]) -> None:
        self._reduce = reduce

    def __missing__(self, word: str) -> int:
        self[word] = number = crc32(self._reduce(word).encode())
        return number


@cache
def _stemmer() -> Callable[[str], str]:
    import Stemmer

    stem: Callable[[str], str] = Stemmer.Stemmer("english", 0).stemWord
    return stem


def _term(word: str) -> str:
    if word in _FILLERS:
        return ""
    return "not" if word in NEGATIONS else _stemmer()(word)


def _claim_term(word: str) -> str:
    if word in NEGATIONS:
        return ""
    return "#" if is_number(word) else _FAMILY_OF.get(word) or _term(word)


def is_number(word: str) -> bool:
    return word[0].isdigit() or word in _NUMERALS


_TERMS = _Vocabulary(_term).__getitem__
_CLAIM_TERMS = _Vocabulary(_claim_term).__getitem__


def terms(text: str) -> list[int]:
    return list(filter(None, map(_TERMS, words(text))))


def sign(document: Document, topic: str) -> Signature:
    body = terms(document.body)
    smallest = sorted(shingles(body))[:_SMALLEST_SHINGLES] if len(body) >= _MIN_BODY_TERMS else []
    statements = spaced(_STATEMENT_END.sub(BREAK, _assertions(document))).split(BREAK)
    claims = dict(filter(None, map(_claim, statements)))
    return Signature(
        array("I", body).tobytes(),
        array("I", dict.fromkeys(terms(topic) + (body if len(body) <= _ONE_LINER else []))).tobytes(),
        array("q", map(hash, combinations(smallest, 2))).tobytes(),
        array("q", claims).tobytes(),
        array("q", claims.values()).tobytes(),
    )


def shingles(sequence: Iterable[int]) -> set[int]:
    # A tuple of ints hashes alike in every process, unlike a string.
    return set(map(hash, pairwise(sequence)))


def statements(document: Document, claim: int) -> Iterator[Span]:
    """Where the document makes this claim."""
    text = _assertions(document)
    ends = chain([(0, 0)], (end.span() for end in _STATEMENT_END.finditer(text)), [(len(text), 0)])
    for (_, start), (end, _) in pairwise(ends):
        statement = text[start:end]
        if (found := _claim(spaced(statement))) and found[0] == claim:
            yield Span(end - len(statement.lstrip(" \n-*")), start + len(statement.rstrip()))


def disagree(first: str, second: str) -> bool:
    """Whether two wordings of one claim can't both be true."""
    if any(re.search(_FRAGMENT, text) or text.count("(") != text.count(")") for text in (first, second)):
        return False
    said = [words(text) for text in (first, second)]
    about = [word for word in said[0] if _claim_term(word) not in ("", "#")]
    only_numbers = all(map(is_number, set(said[0]) ^ set(said[1])))
    # Anything shorter is a label, unless it names a choice: "Use pnpm".
    enough = 4 if only_numbers else 3 if _CHOOSING.isdisjoint(said[0]) else 2
    return len(about) >= 2 and min(map(len, said)) >= enough


def _assertions(document: Document) -> str:
    """The description and the body, without code blocks, headings and quotations."""
    from memlint.notes.markdown import blank

    header = document.header
    spans = [Span(*element[:2]) for element in document.markdown.find("block", "heading", "quote", "html-block")]
    description = header.place("description")
    spans += [Span(0, description.value), Span(description.end, header.body)] if description else [Span(0, header.body)]
    text = blank(document.text, spans)
    return f"{text[: header.body - 1]};{text[header.body :]}" if header.body else text


def _claim(statement: str) -> tuple[int, int] | None:
    """What a statement is about, and what exactly it says."""
    said = statement.split()
    wording = tuple(filter(None, map(_TERMS, said)))
    if len(wording) not in _STATEMENT_TERMS:
        return None
    if not _NUMBERED.isdisjoint(said) and _is_reference(said):
        return None
    if not _YEARS.isdisjoint(said) and _SCHEDULING.isdisjoint(said):
        return None
    if not _CHOOSING.isdisjoint(said):
        verb = next(index for index, word in enumerate(said) if word in _CHOOSING)
        if verb + 1 < len(said) and said[verb + 1] not in _FILLERS:
            del said[verb + 1]
    return hash(tuple(filter(None, map(_CLAIM_TERMS, said)))), hash(wording)


def _is_reference(said: list[str]) -> bool:
    """Whether a number stands by a word such as "line" or "tests"."""
    near = (said[max(0, index - 2) : index + 2] for index, word in enumerate(said) if word in _NUMBERED)
    return any(word[0].isdigit() for neighbours in near for word in neighbours)
