"""Each file that the report shows: its text, freshness, links and findings."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.lint.findings import Finding
from memlint.memory.freshness import STALE, expiry, freshness, state_of
from memlint.memory.memory import Memory
from memlint.memory.privacy_filter import PrivacyFilter
from memlint.storage.layout import HOST_LOADED, Role, stem_of

MAX_TEXT = 50_000  # characters of one file
MAX_TOTAL_TEXT = 30_000_000
_TWIN_RULES = ("duplicate-topic", "similar-topic")


class Remark(NamedTuple):
    """A finding, without the source line that the page's own text has."""

    rule: str
    severity: str
    line: int | None  # None for the file as a whole
    message: str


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
    links: list[int]  # places in the list of pages
    twins: list[int]  # those that say the same
    findings: list[Remark]
    text: str
    is_cut: bool


def pages(memory: Memory, privacy: PrivacyFilter, numbers: dict[str, int], findings: list[Finding]) -> Iterator[Page]:
    by_path, twins = defaultdict(list), defaultdict(set)
    for finding in findings:
        by_path[finding.path].append(finding)
        for other in finding.related if finding.rule in _TWIN_RULES else ():
            twins[finding.path].add(other.path)
            twins[other.path].add(finding.path)
    memory.read_ahead(numbers)
    texts = [privacy.public_text(memory.document(path)) for path in numbers]
    limit = _text_limit(texts)
    for path, text in zip(numbers, texts, strict=True):
        note, role = memory.notes[path], memory.places[path].role
        name, title, description = (
            "" if privacy.hides(path, field) else field for field in (note.name, note.title, note.description)
        )
        yield Page(
            path=path,
            title=name or title or stem_of(path),
            description=description,
            kind=(note.type or "untyped") if role == Role.NOTE else role,
            tokens=note.tokens,
            decay=_decay(memory, path) if role == Role.NOTE else None,
            is_signpost=role in HOST_LOADED or memory.is_index(path),
            links=sorted(numbers[other] for other in _linked(memory, path) if other in numbers),
            twins=sorted(numbers[other] for other in twins[path] if other in numbers),
            findings=list(map(_remark, by_path[path])),
            text=text[:limit],
            is_cut=len(text) > limit,
        )


def _text_limit(texts: list[str]) -> int:
    """Return the length at which to cut the longest files, so that all fit."""
    limit = MAX_TEXT
    while sum(min(len(text), limit) for text in texts) > MAX_TOTAL_TEXT:
        limit = limit * 3 // 4
    return limit


def _linked(memory: Memory, path: str) -> set[str]:
    """Return what a file links to, and the files whose names it mentions, where only one has that name."""
    graph = memory.graph
    named = map(memory.snapshot.files_named, memory.references[path].mentions)
    return {*graph.targets.get(path, ()), *(files[0] for files in named if len(files) == 1)} - {path}


def _decay(memory: Memory, path: str) -> Decay:
    fresh, last_day = freshness(memory, path), expiry(memory, path)
    stale_in = 0 if fresh.is_stale else None
    if fresh.value and fresh.half_life and not fresh.is_stale:
        # Rounded first, so that a float's last digit can't move the day.
        stale_in = math.floor(round(fresh.half_life * math.log2(fresh.value / STALE), 6)) + 1
    expired_in = max(0, (last_day - memory.today).days + 1) if last_day else None
    value = fresh.value and round(fresh.value, 4)
    return Decay(state_of(memory, path), value, fresh.since, fresh.half_life, stale_in, expired_in)


def _remark(finding: Finding) -> Remark:
    line = finding.location.line if finding.location.length else None
    return Remark(finding.rule, finding.severity, line, f"{finding.message} {finding.advice}".strip())
