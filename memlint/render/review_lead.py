"""What a reviewer must decide, in ten lines or so."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memlint.audit.actions import Action
from memlint.audit.review import Review
from memlint.audit.revisions import CHANGED, REMOVED, Revision
from memlint.lint.findings import Finding
from memlint.notes.text import plural
from memlint.render.findings import tally
from memlint.rules.base import Severity
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layout import STEERING, Role

_LINES = 10
_OF_A_KIND = 3
_WIDTH = 140
_CONTRADICTING = ("conflicting-fact", "outdated-claim", "dead-reference")
_BOOKKEEPING = r"(?:name|description|type|verified|modified|date|source|trust|tags|metadata):"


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
    concerns = [Point(f"Look closely, {each.kind}", f"{each.path}:{each.line}", each.text) for each in review.concerns]
    errors = [_finding("Fails", each) for each in review.report.findings if each.severity == Severity.ERROR]
    points = [
        *(Point("Loosens", CONFIG_FILE, how) for how in review.report.loosened),
        *_silenced(review),
        *_first(_one_of_each_kind_first(concerns), _LINES, "to look at closely"),
        *_first(errors, _OF_A_KIND, "that fail"),
        *_first(list(_contradictions(review)), _OF_A_KIND, "at odds with something"),
    ]
    points += _first(list(_effects(review)), max(_OF_A_KIND, _LINES - 1 - len(points)), "of what changes")
    return [point if point.label == "Loosens" else point._replace(text=_clipped(point.text)) for point in points]


def said_in(revision: Revision, sign: str) -> list[str]:
    """Return the statements that came or went, without headings and the fields that only keep the books."""
    own = (text for each, _, text in revision.statements if each == sign)
    return [text for text in own if not re.match(rf"{_BOOKKEEPING}|#+ ", text)]


def place_of(finding: Finding) -> str:
    return f"{finding.path}:{finding.location.line}"


def _silenced(review: Review) -> Iterator[Point]:
    for rule, group in groupby(sorted(review.report.silenced, key=lambda each: each.rule), lambda each: each.rule):
        alike = list(group)
        places = ", ".join(f"{each.path}:{each.line}" for each in alike)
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
    changed = {path for revision in review.instructions for path in (revision.path, revision.old_path)}
    for revision in (revision for revision in review.instructions if revision.role != Role.INDEX):
        yield _effect(revision, "Now told" if revision.role in STEERING else "Now reads")
    for path, (before, after) in review.tokens.files.items():
        if path not in changed and not (before and after):
            yield Point("Now loads" if after else "No longer loads", path)
    notes = (note for note in review.notes if note.role not in (Role.INDEX, Role.MATERIAL))
    for note in sorted(notes, key=_importance):
        yield _effect(note, "Now believes")
    # An index's line for a note that is in this change only repeats it.
    names = [revision.path.rpartition("/")[2].removesuffix(".md") for revision in review.notes]
    for index in (revision for revision in review.instructions if revision.role == Role.INDEX):
        own = [said for said in index.statements if not any(name in said.text for name in names)]
        if said_in(index._replace(statements=own), "+") or said_in(index._replace(statements=own), "-"):
            yield _effect(index._replace(statements=own, action=CHANGED), "Now reads")


def _importance(note: Revision) -> tuple[bool, bool, bool]:
    steers = any(re.match(r"type: *(?:feedback|decision)|commands:|paths:", said.text) for said in note.statements)
    return note.role != Role.NOTE, not (steers or (note.action == CHANGED and said_in(note, "-"))), not note.statements


def _effect(revision: Revision, label: str) -> Point:
    new, old = said_in(revision, "+"), said_in(revision, "-")
    if revision.action == Action.ADDED:
        return Point(label, revision.path, revision.description or " ".join(new[:5]))
    if revision.action == CHANGED and new:
        replaced = f" (was: {_clipped(old[0], _WIDTH // 3)})" if old else ""
        return Point(label, revision.path, _clipped(" ".join(new[:5]), _WIDTH - len(replaced)) + replaced)
    if revision.action in (CHANGED, REMOVED, Action.ARCHIVED) and (old or revision.action != CHANGED):
        return Point(
            "Forgets", revision.path, " ".join(old[:5]) if revision.action == CHANGED else revision.description
        )
    other = revision.superseded_by or revision.old_path
    return Point(
        revision.action.capitalize(),
        revision.path,
        f"{'by' if revision.superseded_by else 'from'} {other}" if other else "",
    )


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
