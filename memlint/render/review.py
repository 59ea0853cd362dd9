"""A review for a terminal, for a pull request, and as data."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from click import style

from memlint.audit.actions import Action
from memlint.audit.review import Review
from memlint.audit.revisions import CHANGED, REMOVED, Revision
from memlint.lint.findings import Finding
from memlint.notes.text import join_first, plural
from memlint.render.findings import finding_data
from memlint.render.markdown import code, fenced
from memlint.render.review_lead import headline, lead, place_of, shows_all_concerns, startup_cost
from memlint.render.terminal import bold, dim
from memlint.rules.base import RANKS
from memlint.storage.layout import Role

COMMENT_BYTES = 60_000  # GitHub takes 65,536 characters
_LINES_OF_AN_ENTRY = (400, 40, 8, 3, 1, 0)  # tried in turn, until a review fits
_ALWAYS_ROOM = 2_000  # bytes that the folded part may take, however small the change
_SHARE_OF_THE_CHANGE = 0.3  # and beyond those
_SCREEN = 25  # lines of details that a terminal gets unasked
_LONGEST_LINE = 1000
_FINDINGS_OF_A_RULE = 5
_COLOURS = {"+": "green", "-": "red", "~": "cyan"}
_IN_FULL = "`memlint review BASE --all` prints all."


class _Entry(NamedTuple):
    label: str  # our own words
    subject: str  # the user's, as are the lines
    lines: Sequence[str] = ()
    is_always_read: bool = False  # by the agent, so it is the last to be shortened


def review_text(review: Review, everything: bool = False) -> str:
    points = (
        f"  {bold(label)}{f' {subject}' * bool(subject)}{f': {text}' * bool(text)}"
        for label, subject, text in lead(review)
    )
    details = []
    for title, entries in _sections(review):
        details += ["", bold(title)]
        for entry in entries:
            details.append(f"  {entry.label} {bold(entry.subject)}")
            details += [f"    {style(line, fg=_COLOURS.get(line[0]))}" for line in entry.lines]
    if len(details) > _SCREEN and not everything:
        details = [dim("`--all` shows each statement and finding.")]
    opening = [bold(headline(review)), *filter(None, [startup_cost(review)])]
    return "\n".join([*opening, *points, *map(dim, review.report.notices), *details])


def review_markdown(review: Review, limit: int = COMMENT_BYTES, everything: bool = False) -> str:
    """Return a review in at most `limit` bytes: its lead, and the rest folded.

    Notes lose lines first, and then the end is left off; each cut is named. Unless `everything` is wanted, they lose
    them as soon as the review would grow like the diff, which the reviewer has too.
    """
    points = (f"- **{label}** {' '.join(map(code, filter(None, rest)))}".rstrip() for label, *rest in lead(review))
    opening = ["## Memory review", f"**{headline(review)}** {startup_cost(review)}".rstrip(), "\n".join(points)]
    opening = [*filter(None, opening), *map(code, review.report.notices)]
    if not (sections := _sections(review)):
        return "\n\n".join(opening)
    fold, unfold = "<details><summary>Details</summary>", "</details>"
    ending = f"The rest is too long to show here. {_IN_FULL}"
    room = limit - len(ending) - len(unfold) - 4
    changed = sum(len(said.text) for revision in (*review.instructions, *review.notes) for said in revision.statements)
    wanted = room if everything else min(room, _size(opening) + max(_ALWAYS_ROOM, _SHARE_OF_THE_CHANGE * changed))
    for most in _LINES_OF_AN_ENTRY:
        if _size(blocks := [*opening, fold, *_blocks(sections, most)]) <= wanted:
            break
    if _size(blocks) > room:
        fitting = sum(size <= room for size in accumulate(_size([block]) for block in blocks))
        blocks = [*blocks[:fitting], ending]
    return "\n\n".join([*blocks, *[unfold] * (fold in blocks)])


def review_data(review: Review) -> dict[str, Any]:
    data, report = review._asdict(), review.report
    del data["report"]
    return data | {
        "loosened": report.loosened,
        "findings": list(map(finding_data, report.findings)),
        "notices": report.notices,
    }


def _size(blocks: list[str]) -> int:
    return sum(len(block.encode()) + 2 for block in blocks)


def _blocks(sections: list[tuple[str, list[_Entry]]], most: int) -> Iterator[str]:
    is_cut = False
    for title, entries in sections:
        yield f"### {title}"
        for label, subject, lines, is_always_read in entries:
            allowed = max(most, _LINES_OF_AN_ENTRY[1]) if is_always_read else most
            more = f", and {plural(len(lines) - allowed, 'line')} not shown" if len(lines) > allowed > 0 else ""
            yield f"**{label}** {code(subject)}{more}"
            if lines and allowed:
                shown = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} [cut]" for line in lines]
                yield fenced(shown[:allowed], "diff")
            is_cut |= len(lines) > allowed
    if is_cut:
        yield _IN_FULL


def _sections(review: Review) -> list[tuple[str, list[_Entry]]]:
    reached = [
        _Entry(f"now loads, {after:,} tokens" if after else "no longer loads", path)
        for path, after in review.loaded_indirectly.items()
    ]
    concerns = [] if shows_all_concerns(review) else review.concerns
    updated = {revision.path for revision in review.instructions + review.notes}
    loaded = (revision for revision in review.instructions if revision.role != Role.PROCEDURE)
    sections = {
        "To look at closely": [
            _Entry(c.kind, f"{c.path}:{c.line}", [f"  {c.text}"] * bool(c.text), True) for c in concerns
        ],
        "Always loaded": [
            *(_revision(each)._replace(is_always_read=each.role != Role.INDEX) for each in loaded),
            *reached,
        ],
        "Skills, subagents and commands": [
            _revision(each) for each in review.instructions if each.role == Role.PROCEDURE
        ],
        "Config": [_revision(each)._replace(is_always_read=True) for each in review.config],
        "Suppressions": [
            _Entry(s.action, f"ignore {s.rule} at {s.path}:{s.line}", [f"  {s.text}"]) for s in review.suppressions
        ],
        "Findings introduced": list(_findings(review.report.findings)),
        "Notes": list(map(_revision, review.notes)),
        "Near-duplicates": [
            _Entry(
                "duplicate" if near.score == 1 else f"{near.score:.0%} alike",
                f"{near.path} and {near.other}",
                [f"+ {near.description}", f"  {near.other_description}"],
            )
            for near in review.similar
        ],
        "Notes on the code that changed": [
            _Entry("updated" if note.path in updated else "not updated", f"{note.path}: {join_first(note.code)}")
            for note in review.citing
        ],
    }
    return [(title, entries) for title, entries in sections.items() if entries]


def _revision(revision: Revision) -> _Entry:
    subject = f"{revision.old_path} -> {revision.path}" if revision.old_path else revision.path
    if revision.superseded_by:
        subject += f"{', superseded' * (revision.action == Action.ADDED)} by {revision.superseded_by}"
    # A new note's name is in its path.
    lines = [
        f"{sign} {text}"
        for sign, _, text in revision.statements
        if not (revision.action == Action.ADDED and text.startswith("name:"))
    ]
    if revision.problem:
        lines = [f"  Not compared: {revision.problem}."]
    elif revision.action == CHANGED and not lines:
        lines = ["  Only its layout changed."]
    elif revision.action == REMOVED and revision.description:
        lines = [f"- {revision.description}"]
    return _Entry(revision.action, subject, lines)


def _findings(findings: list[Finding]) -> Iterator[_Entry]:
    """Yield the findings by rule, the gravest first, and only a few of each so that they don't bury the change."""
    ranked = sorted(findings, key=lambda finding: (-RANKS[finding.severity], finding.rule))
    for label, group in groupby(ranked, key=lambda finding: f"{finding.severity} {finding.rule}"):
        alike = list(group)
        for finding in alike[:_FINDINGS_OF_A_RULE]:
            fix = finding.fix.description if finding.fix else finding.advice
            yield _Entry(label, place_of(finding), [f"  {finding.message}", f"  fix: {fix}"])
        if rest := alike[_FINDINGS_OF_A_RULE:]:
            yield _Entry(f"{label}, {len(rest):,} more", join_first(list(map(place_of, rest)), _FINDINGS_OF_A_RULE))
