"""Which of many claims a file could bear out, without trying each."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from memlint.memory.truth.evidence_patterns import spelt_out
from memlint.memory.truth.grades import Grade, grade_of, special_files
from memlint.memory.truth.source import Source
from memlint.notes.claims.claim import Claim, Kind
from memlint.notes.claims.values import LOOSELY, is_distinct

if TYPE_CHECKING:
    from ahocorasick_rs import BytesAhoCorasick


class Finder:
    def __init__(self, claims: Iterable[Claim]) -> None:
        self._by_needle: dict[bytes, list[tuple[Claim, bytes]]] = {}  # each with a second text that it needs
        self._by_file_name: dict[str, list[Claim]] = {}
        self._by_special_files: dict[str, list[Claim]] = {}
        self._for_path = cache(self._claims_for)
        for claim in claims:
            for name in {file.rpartition("/")[2] for file in claim.files}:
                self._by_file_name.setdefault(name, []).append(claim)
            if not claim.files and (pattern := special_files(claim)):
                self._by_special_files.setdefault(pattern, []).append(claim)
            for needle, second in () if claim.files else _needles(claim):
                self._by_needle.setdefault(needle.encode(), []).append((claim, second.encode()))

    def wants(self, path: str) -> bool:
        return bool(self._by_needle or self._for_path(path))

    def candidates(self, source: Source, part: bytes | None = None) -> Iterator[Claim]:
        """Yield the claims that a file, or one part of it, has the words for."""
        part = source.data if part is None else part
        if own := self._for_path(source.path):
            text = part.lower().decode(errors="replace")
            yield from (claim for key_word, claim in own if key_word in text)
        if self._by_needle:
            automaton, groups = self._automaton
            has = cache(lambda text: text in source.data or text.decode() in source.path)
            for number in {match[0] for match in automaton.find_matches_as_indexes(part, overlapping=True)}:
                yield from (claim for claim, second in groups[number] if not second or has(second))

    @cached_property
    def _automaton(self) -> "tuple[BytesAhoCorasick, list[list[tuple[Claim, bytes]]]]":
        from ahocorasick_rs import BytesAhoCorasick

        return BytesAhoCorasick(self._by_needle), list(self._by_needle.values())

    def _claims_for(self, path: str) -> list[tuple[str, Claim]]:
        """Return the claims that this file in particular may bear out, with their key words."""
        cited = self._by_file_name.get(path.rpartition("/")[2], ())
        claims = [claim for claim in cited if grade_of(claim, path) == Grade.CITED]
        for group in self._by_special_files.values():
            claims += group if grade_of(group[0], path) != Grade.NOWHERE else ()
        return [(claim.key_word, claim) for claim in claims]


def _needles(claim: Claim) -> set[tuple[str, str]]:
    """Return pairs of texts, one of which pairs is in any file that bears a claim out."""
    match claim.kind:
        case Kind.SYMBOL:
            return {(claim.name, "")}
        case Kind.FLAG if "-" in (bare := claim.name[2:]):
            return {(bare, ""), (bare.replace("-", "_"), "")}
        case Kind.FLAG:
            return {(claim.name, ""), (f'"{claim.name[2:]}"', "lag"), (f" {claim.name[2:]}: ", "#[")}
        case Kind.MEMBER:
            return {(claim.name, claim.detail)}
        case Kind.VALUE if is_distinct(claim.name):
            return {(claim.name, _digits(claim.detail))}
        case Kind.VALUE:
            signs = ("=", " =", ":", '":')
            return {(claim.name + sign, _digits(claim.detail)) for sign in signs}
        case Kind.TEXT if parts := spelt_out(claim):
            return {(parts[1], parts[0].rpartition("/")[2])}
    return set()


def _digits(value: str) -> str:
    """Return a value if it is a single digit, which has only one spelling."""
    value = value.lstrip(LOOSELY)
    return value if value.isdigit() and len(value) < 2 else ""
