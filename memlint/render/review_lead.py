"""What a reviewer must decide, in ten lines or so."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import NamedTuple

from memlint.audit.actions import Action
from memlint.audit.review import Review
from memlint.audit.revisions import CHANGED, REMOVED, Revision
from memlint.lint.findings import Finding
from memlint.notes.text import join_first, plural
from memlint.render.findings import tally
from memlint.rules.base import Severity
from memlint.storage.layout import Role, stem_of

_LINES = 10
_OF_A_KIND = 3
_WIDTH = 140
_PAIRED = 30  # statements of a file, among which a rewording is looked for
_ALIKE = 0.5
_CONTEXT = 6  # words
_PLACES = 20
_TOLD, _BELIEVED = ("Now told", "No longer told"), ("Now believes", "Forgets")
_CONTRADICTING = ("conflicting-fact", "outdated-claim", "dead-reference")
_BOOKKEEPING = r"(?:name|type|verified|modified|date|source|trust|tags|metadata):"


class Point(NamedTuple):
    label: str  # our own words
    subject: str = ""  # the user's, as is the text
    text: str = ""


def headline(review: Review) -> str:
    if review.is_empty:
        return "This change doesn't touch memory."
    actions = Counter(note.action for note in review.notes if note.role not in (Role.MATERIAL, Role.INDEX))
    roles = Counter(revision.role for revision in (*review.instructions, *review.notes))
    loaded = sum(revision.role not in (Role.PROCEDURE, Role.INDEX) for revision in review.instructions)
    counted = [
        (loaded, "always-loaded file", CHANGED),
        (roles[Role.PROCEDURE], "procedure", CHANGED),
        (len(review.config), "config file", CHANGED),
        *((count, "note", action) for action, count in sorted(actions.items())),
        (roles[Role.MATERIAL], "copied or template file", CHANGED),
        (len(review.citing), "note", "to check against the code"),
    ]
    changes = ", ".join(f"{plural(count, noun)} {verb}" for count, noun, verb in counted if count)
    found = tally(finding.severity for finding in review.report.findings)
    nothing = "Only an index changed" if roles[Role.INDEX] else "No note changed"
    return f"{changes or nothing}. {f'It brings {found}' if found else 'No new findings'}."


def startup_cost(review: Review) -> str:
    before, after, _ = review.tokens
    change = f"{after - before:+,}" if before != after else "as before"
    return "" if review.is_empty else f"Every session starts with about {after:,} tokens ({change})."


def lead(review: Review) -> list[Point]:
    """Return every waiver, what could steer unseen, the first failures and contradictions, and the chief effects."""
    concerns = [Point(f"Look closely: {each.kind}", f"{each.path}:{each.line}", each.text) for each in review.concerns]
    errors = [_finding("Fails", each) for each in review.report.findings if each.severity == Severity.ERROR]
    points = [
        *(Point("Loosens", how) for how in review.report.loosened),
        *_silenced(review),
        *_first(_one_of_each_kind_first(concerns), _LINES, "to look at closely"),
        *_first(errors, _OF_A_KIND, "that fail"),
        *_first(list(_contradictions(review)), _OF_A_KIND, "at odds with something"),
    ]
    points += _first(list(_effects(review)), max(_OF_A_KIND, _LINES - 1 - len(points)), "of what changes")
    return [point._replace(text=_clipped(point.text)) for point in points]


def shows_all_concerns(review: Review) -> bool:
    return len(review.concerns) <= _LINES and all(len(each.text) <= _WIDTH for each in review.concerns)


def place_of(finding: Finding) -> str:
    return f"{finding.path}:{finding.location.line}"


def _silenced(review: Review) -> Iterator[Point]:
    for rule, group in groupby(sorted(review.report.silenced, key=lambda each: each.rule), lambda each: each.rule):
        alike = list(group)
        places = join_first([f"{each.path}:{each.line}" for each in alike], _PLACES)
        yield Point("Silences", f"{rule} at {places}", "" if alike[1:] else alike[0].text)


def _contradictions(review: Review) -> Iterator[Point]:
    changed, told = {revision.path for revision in (*review.instructions, *review.notes)}, set()
    warnings = (f for f in review.report.findings if f.rule in _CONTRADICTING and f.severity != Severity.ERROR)
    for finding in sorted(warnings, key=lambda finding: finding.path not in changed):
        if (pair := frozenset(place[:2] for place in (finding.location, *finding.related))) not in told:
            told.add(pair)
            yield Point(
                "Contradicts" if finding.rule == _CONTRADICTING[0] else "Makes false",
                place_of(finding),
                finding.message,
            )
    opposed = {frozenset(path for path, _ in pair) for pair in told}
    for near in (near for near in review.similar if near.score < 1 and {near.path, near.other} not in opposed):
        yield Point("May repeat", near.path, f"{near.other}: {near.other_description}")


def _effects(review: Review) -> Iterator[Point]:
    """Yield what the agent will do differently: first by its instructions, then by the notes that steer most."""
    for revision in review.instructions:
        yield from _told(_without_echoes(revision, review.notes) if revision.role == Role.INDEX else revision, *_TOLD)
    for path, after in review.loaded_indirectly.items():
        yield Point("Now loads" if after else "No longer loads", path)
    notes = (note for note in review.notes if note.role not in (Role.INDEX, Role.MATERIAL))
    for note in sorted(notes, key=_importance):
        yield from _believed(note)


def _without_echoes(index: Revision, notes: list[Revision]) -> Revision:
    """Return an index's change without the lines for notes that come, go or move in this change."""
    paths = [path for note in notes if note.action != CHANGED for path in (note.path, note.old_path) if path]
    links = [link for path in paths for link in (f"{stem_of(path)}.md)", f"[[{stem_of(path)}")]
    own = [said for said in index.statements if said.text[:1] != "#" and not any(link in said.text for link in links)]
    return index._replace(statements=own)


def _importance(note: Revision) -> tuple[bool, bool, bool]:
    steers = any(re.match(r"type: *(?:feedback|decision)|commands:|paths:", said.text) for said in note.statements)
    corrects = note.action == CHANGED and any(said.sign == "-" for said in note.statements)
    return note.role != Role.NOTE, not (steers or corrects), not note.statements


def _believed(note: Revision) -> Iterator[Point]:
    if note.action == Action.ADDED and note.role == Role.ARCHIVE:
        yield Point("Adds to the archive", note.path, note.description)
    elif note.action == Action.ADDED and note.description:
        yield Point(_BELIEVED[0], note.path, note.description)
    elif note.action in (REMOVED, Action.ARCHIVED):
        yield Point(_BELIEVED[1], note.path, note.description)
    else:
        if other := note.superseded_by or note.old_path:
            yield Point(note.action.capitalize(), note.path, f"{'by' if note.superseded_by else 'from'} {other}")
        if any(said.sign == "+" and said.text.startswith("verified:") for said in note.statements):
            yield Point("Vouches for", note.path, "its claims and its age count from now")
        yield from _told(note, *_BELIEVED)


def _told(revision: Revision, gains: str, loses: str) -> Iterator[Point]:
    """Yield a file's first rewording, what else it gains and loses, and what moves within it."""
    new, old, moved = (_said(revision, sign) for sign in "+-~")
    if pair := next(
        ((now, was) for now in new[:_PAIRED] for was in old[:_PAIRED] if _shares_most_words(now, was)), None
    ):
        new.remove(pair[0])
        old.remove(pair[1])
        yield Point(gains, revision.path, _difference(*pair))
    for label, texts in ((gains, new), (loses, old), ("Moves within", moved)):
        if texts := [text for text in texts if text[:1] != "#"] or texts:
            more = f" (and {len(texts) - 1:,} more)" if texts[1:] else ""
            yield Point(label, revision.path, _clipped(texts[0], _WIDTH - len(more)) + more)


def _said(revision: Revision, sign: str) -> list[str]:
    return [text for own, _, text in revision.statements if own == sign and not re.match(_BOOKKEEPING, text)]


def _shares_most_words(new: str, old: str) -> bool:
    return SequenceMatcher(None, new.split(), old.split()).quick_ratio() >= _ALIKE


def _difference(new: str, old: str) -> str:
    """Return a statement from shortly before where it differs, and the words that it had there."""
    words, former = new.split(), old.split()
    start = _in_common(words, former)
    end = _in_common(words[start:][::-1], former[start:][::-1])
    replaced = " ".join(former[start : len(former) - end])
    was = f" (was: {_clipped(replaced, _WIDTH // 3)})" if replaced else ""
    shown = new if len(new + was) <= _WIDTH else "…" * (start > _CONTEXT) + " ".join(words[max(0, start - _CONTEXT) :])
    return _clipped(shown, _WIDTH - len(was)) + was


def _in_common(first: list[str], second: list[str]) -> int:
    """Return how many words two lists start with alike."""
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def _finding(label: str, finding: Finding) -> Point:
    return Point(f"{label} {finding.rule}", place_of(finding), finding.message)


def _one_of_each_kind_first(points: list[Point]) -> list[Point]:
    """Order them so that many of one kind can't push another out of sight."""
    seen, ranks = Counter[str](), []
    for point in points:
        seen[point.label] += 1
        ranks.append(seen[point.label])
    return [point for _, point in sorted(zip(ranks, points, strict=True), key=lambda pair: pair[0])]


def _first(points: list[Point], most: int, rest: str) -> list[Point]:
    return points if len(points) <= most + 1 else [*points[:most], Point(f"And {len(points) - most:,} more {rest}")]


def _clipped(text: str, width: int = _WIDTH) -> str:
    return line if len(line := " ".join(text.split())) <= width else f"{line[: width - 1]}…"
