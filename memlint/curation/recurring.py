"""Items for what keeps coming up in past sessions and is in no note: a user's correction, or a failure and its fix."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from memlint.curation.items import Item
from memlint.hosts import turns as roles
from memlint.hosts.turns import Turn
from memlint.memory.view import View
from memlint.notes.terms import stem
from memlint.notes.text import quoted
from memlint.notes.triggers import is_in_any_failure
from memlint.notes.words import words
from memlint.recall.archive.steps import steps_of
from memlint.recall.archive.store import open_archive
from memlint.recall.moments.action import shell_action
from memlint.recall.moments.clues import doing, is_a_slip
from memlint.recall.moments.lessons import lesson_indexes, lessons_for
from memlint.recall.routing.vocabulary import is_distinctive
from memlint.recall.searching.reach import archive_folders
from memlint.recall.text_index import TextIndex
from memlint.recall.work import Recovery, recoveries
from memlint.storage.layout import LIVE

_TURNS = 30_000  # the latest
_SESSIONS = 2  # in which it must have come up
_MOST = 5  # of each kind
_LONGEST = 300  # characters. A longer prompt is a task
_ALIKE = 0.6  # the share of the shorter correction's words that the other has too
_COMPARED = 50  # of the latest corrections that have a word
_CORRECTING = (
    r"(?i)^\W*(?:no+|nope|stop|wrong|again)\b[,.!:]|\bI (?:already |just )?(?:told|said|asked)\b|\bhow many times\b"
    r"|(?:^|[.,!;:] |please |you )(?:never|always|don['’]?t|do not|stop) \w|\buse .{1,40}\b(?:not|instead of)\b"
)
_VARIES = r"\S*[\d/]\S*"  # a word of an error that has a number or a path
_SCOLDING = frozenset("again already asked instead many nope said stop times told wrong".split())


class _Correction(NamedTuple):
    turn: Turn
    words: dict[str, str]  # its telling ones, by their stems


def recurring_items(view: View) -> Iterator[Item]:
    for folder in archive_folders(view):
        with open_archive(folder) as archive:
            turns = list(archive.turns_after(max(0, archive.last_id - _TURNS), _TURNS).values())
        yield from list(_correction_items(view, turns))[:_MOST]
        yield from list(_fix_items(view, turns))[:_MOST]


def _correction_items(view: View, turns: list[Turn]) -> Iterator[Item]:
    said = (turn for turn in turns if turn.role == roles.USER and not turn.agent and len(turn.text) <= _LONGEST)
    corrections = (_Correction(turn, _telling_words(turn.text)) for turn in said if re.search(_CORRECTING, turn.text))
    for group in sorted(_alike(corrections), key=len, reverse=True):
        sessions = {correction.turn.session: correction.turn for correction in group}
        counts = Counter(root for correction in group for root in correction.words)
        shared = [word for root, word in group[0].words.items() if counts[root] > 1]
        if len(sessions) >= _SESSIONS and not _is_noted(view, shared):
            text = " ".join(group[0].turn.text.split()).lstrip("-")
            summary = f"You said this in {len(sessions)} sessions, and no note has it: {quoted(text, 120)}"
            evidence = tuple(f"{turn.moment:%Y-%m-%d}: {quoted(turn.text, 160)}" for turn in sessions.values())
            yield _item(view, summary, evidence, ("--type", "feedback", "--description", text))


def _telling_words(text: str) -> dict[str, str]:
    return {stem(word): word for word in words(text) if is_distinctive(word) and word not in _SCOLDING and stem(word)}


def _alike(corrections: Iterable[_Correction]) -> list[list[_Correction]]:
    """Group the corrections, each with the first that it is much like."""
    groups: list[list[_Correction]] = []
    having: dict[str, list[int]] = defaultdict(list)
    for correction in corrections:
        shared = Counter(number for root in correction.words for number in having[root][-_COMPARED:])
        for number, count in shared.most_common(1):
            if count >= max(2, _ALIKE * min(len(correction.words), len(groups[number][0].words))):
                groups[number].append(correction)
                break
        else:
            for root in correction.words:
                having[root].append(len(groups))
            groups.append([correction])
    return groups


def _is_noted(view: View, shared: list[str]) -> bool:
    """Return whether one file of memory has nearly all of the words."""
    for index in map(TextIndex.of, view.layers):
        nearest = [hit.path for hit in index.search(shared, LIVE, limit=3)]
        held = Counter(path for holders in index.holders(shared, nearest).values() for path in holders.anywhere)
        if max(held.values(), default=0) >= 0.75 * len(shared):
            return True
    return False


def _fix_items(view: View, turns: list[Turn]) -> Iterator[Item]:
    found: dict[tuple[str, str], dict[str, Recovery]] = defaultdict(dict)
    for (session, *_), own in groupby(sorted(turns, key=_lane), _lane):
        for recovery in recoveries(steps_of(own)):
            if fix := _fix_of(view, recovery):
                found[re.sub(_VARIES, "", recovery.failure.detail), fix][session] = recovery
    for (_, fix), sessions in sorted(found.items(), key=lambda pair: -len(pair[1])):
        _, command, error, _ = next(iter(sessions.values())).failure
        if len(sessions) < _SESSIONS:
            break
        action = shell_action(command, view.project.checkout.root, error)
        if not lessons_for(lesson_indexes(view), action):
            summary = f"`{command}` failed the same way in {len(sessions)} sessions, and no note has the fix."
            parts = ("--part", f"Symptom=`{command}` fails with `{error}`.", "--part", f"Fix=Run `{fix}`.")
            fields = (
                "--description",
                f"When `{command}` fails, run `{fix}`",
                "--set",
                f"errors={max(re.split(_VARIES, error), key=len).strip()}",
                *parts,
            )
            yield _item(
                view, summary, (f"failure: {quoted(error, 160)}", f"fix: {fix}"), ("--type", "blocker", *fields)
            )


def _lane(turn: Turn) -> tuple[str, str, bool]:
    """The activity log tells of the same calls as the transcript, so each is read apart."""
    return turn.session, turn.agent, turn.role == roles.ACTIVITY


def _fix_of(view: View, recovery: Recovery) -> str:
    """Return the command that mended a failure, or "" if that was ordinary work, as editing the code is."""
    error = recovery.failure.detail
    if (
        recovery.edited
        or is_in_any_failure(re.sub(_VARIES, "", error))
        or (recovery.kind == "blocker" and not recovery.ran)
    ):
        return ""
    if recovery.kind == "pattern":
        return "" if is_a_slip(error) else recovery.passed
    return next((line for line in reversed(recovery.ran) if doing(shell_action(line, view.layer.root, ""))), "")


def _item(view: View, summary: str, evidence: tuple[str, ...], options: tuple[str, ...]) -> Item:
    home = view.main.home()
    return Item("recurring", home.index_path or home.root, summary, evidence, ("add", *options), weight=len(evidence))
