"""Each file that the report shows: its text, freshness, links, claims and use."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.curation.overview.references import Reference, references
from memlint.lint.findings import Finding
from memlint.memory.freshness import STALE, expiry, freshness, state_of
from memlint.memory.memory import Memory
from memlint.memory.privacy_filter import WITHHELD, PrivacyFilter
from memlint.memory.truth.judged_claims import claims_of
from memlint.memory.truth.listing import CheckedClaim, as_listed
from memlint.memory.use import uses_by_path
from memlint.memory.view import View
from memlint.storage.layout import HOST_LOADED, LIVE, Role, stem_of

MAX_TEXT = 500_000  # characters of one file
MAX_TOTAL_TEXT = 20_000_000
_TWIN_RULES = ("duplicate-topic", "similar-topic")


class Decay(NamedTuple):
    state: str  # one of `status.STATES`
    value: float | None
    since: date | None
    half_life: int | None
    stale_in: int | None  # days from today, if nothing changes; 0 if it is already, None for never
    expired_in: int | None


class Page(NamedTuple):
    path: str
    title: str
    description: str
    kind: str  # a note's type; the role of any other file
    tokens: int
    decay: Decay | None  # None for all but current notes
    is_signpost: bool  # an index or instructions, whose links say nothing of what belongs together
    references: list[Reference]
    twins: list[str]  # the notes that say the same
    claims: list[CheckedClaim]  # each with its `text` just as it is written
    uses: dict[str, int]  # how often it was shown, opened or enforced, or saw its failure recur
    text: str
    body_line: int  # the first after the frontmatter
    is_cut: bool


def pages(view: View, privacy: PrivacyFilter, findings: list[Finding], with_use: bool) -> Iterator[Page]:
    """Yield the public files of the layers that the project checks. Sources are raw input, and so are left out."""
    texts: dict[tuple[Memory, str], str] = {}
    for memory in view.checked:
        memory.read_ahead(paths := sorted(memory.with_role(*LIVE, Role.ARCHIVE).keys() - privacy.paths))
        texts |= {(memory, path): privacy.public_text(memory.document(path)) for path in paths}
    limit, twins = _text_limit(list(texts.values())), _twins(findings)
    uses = uses_by_path(view.main) if with_use else {}
    for (memory, path), text in texts.items():
        note, role, document = memory.notes[path], memory.places[path].role, memory.document(path)
        name, title, description = (
            "" if privacy.hides(path, field) else field for field in (note.name, note.title, note.description)
        )
        withheld = {number for number, line in enumerate(text.split("\n"), 1) if line == WITHHELD}
        yield Page(
            path=(label := view.label(memory, path)),
            title=name or title or stem_of(path),
            description=description,
            kind=(note.type or "untyped") if role == Role.NOTE else role,
            tokens=note.tokens,
            decay=_decay(memory, path) if role == Role.NOTE else None,
            is_signpost=role in HOST_LOADED or memory.is_index(path),
            references=[
                each._replace(target=each.target and view.label(memory, each.target))
                for each in references(memory, path)
                if withheld.isdisjoint(_lines_of(each)) and each.target not in privacy.paths
            ],
            twins=sorted(twins[label] - privacy.paths),
            claims=[
                each
                for each in _claims(memory, path, label)
                if withheld.isdisjoint(_lines_of(each)) and not _tells_of_private(each, privacy)
            ],
            uses=dict(uses.get(label, {})),
            text=text[:limit],
            body_line=document.position(document.header.body)[0],
            is_cut=len(text) > limit,
        )


def _claims(memory: Memory, path: str, label: str) -> Iterator[CheckedClaim]:
    document = memory.document(path)
    for claim in claims_of(memory, [path]):
        start, end = claim.mention.span
        yield as_listed(claim, label)._replace(line=document.position(start)[0], text=document.masked[start:end])


def _lines_of(written: Reference | CheckedClaim) -> range:
    return range(written.line, written.line + written.text.count("\n") + 1)


def _tells_of_private(claim: CheckedClaim, privacy: PrivacyFilter) -> bool:
    return bool(claim.evidence and claim.evidence.path in privacy.paths) or privacy.mentions_private(claim.now or "")


def _twins(findings: list[Finding]) -> dict[str, set[str]]:
    twins = defaultdict(set)
    for finding in findings:
        for other in finding.related if finding.rule in _TWIN_RULES else ():
            twins[finding.path].add(other.path)
            twins[other.path].add(finding.path)
    return twins


def _text_limit(texts: list[str]) -> int:
    """Return the length at which to cut the longest files, so that all fit."""
    limit = MAX_TEXT
    while sum(min(len(text), limit) for text in texts) > MAX_TOTAL_TEXT:
        limit = limit * 3 // 4
    return limit


def _decay(memory: Memory, path: str) -> Decay:
    fresh, last_day = freshness(memory, path), expiry(memory, path)
    stale_in = 0 if fresh.is_stale else None
    if fresh.value and fresh.half_life and not fresh.is_stale:
        # Rounded first, so that a float's last digit can't move the day.
        stale_in = math.floor(round(fresh.half_life * math.log2(fresh.value / STALE), 6)) + 1
    expired_in = max(0, (last_day - memory.today).days + 1) if last_day else None
    value = fresh.value and round(fresh.value, 4)
    return Decay(state_of(memory, path), value, fresh.since, fresh.half_life, stale_in, expired_in)
