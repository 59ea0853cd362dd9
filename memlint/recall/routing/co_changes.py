"""What history says: which notes were edited together with these files, and which lately."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memlint.notes.text import short_id
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.signal import Signal
from memlint.recall.routing.vocabulary import distinctive_paths
from memlint.recall.routing.work_context import WorkContext
from memlint.storage.history import SWEEP

_MAX_CHANGES = 10_000  # to notes, newest first
_MEMORABLE = 300  # episodes whose order counts
_LATELY = 3
_STREAK_WINDOW = 40
_FOCUSED = 20  # a commit of more files says less about each
_SAME_SITTING = 1800  # seconds between a commit of notes alone and its author's commit of the code
_HABITUAL = 0.25  # the share of a file's commits that makes a note's changing with it more than chance


class _Episode(NamedTuple):
    """A commit that wrote a few notes."""

    commit: str
    author: str
    time: int
    notes: list[str]  # by their present paths
    is_revision: bool  # it edited one that was there before
    is_alone: bool  # it holds no code


class _CoChange(NamedTuple):
    share: float  # of the file's commits, with sweeps discounted
    commits: int
    file: str
    is_by_time: bool


class CoChanges:
    def __init__(self, candidates: Candidates, context: WorkContext) -> None:
        self._layer = candidates.memory.layer
        self._context = context
        self._episodes = _episodes(candidates)
        self._ages = {episode.commit: age for age, episode in enumerate(self._episodes)}
        self._alone: dict[str, list[tuple[int, int]]] = defaultdict(list)  # for each author, times and ages in order
        for time, age in sorted((episode.time, age) for age, episode in enumerate(self._episodes) if episode.is_alone):
            self._alone[self._episodes[age].author].append((time, age))

    def changed_together(self) -> Signal:
        totals: dict[str, float] = defaultdict(float)
        together: dict[str, list[_CoChange]] = defaultdict(list)
        for file in self._context.names:
            meetings: dict[str, list[tuple[float, bool]]] = defaultdict(list)
            for age, share in self._episodes_with(file).items():
                episode = self._episodes[age]
                for note in episode.notes:
                    totals[note] += share * _recency_weight(age)
                    meetings[note].append((share, episode.is_alone))
            for note, found in meetings.items():
                shares, by_time = zip(*found, strict=True)
                together[note].append(_CoChange(sum(shares), len(found), file, any(by_time)))
        own = set(distinctive_paths(self._context.names))
        decisive = [note for note, found in together.items() if any(_is_habit(c) and c.file in own for c in found)]

        def reason(note: str) -> str:
            best = max(
                together[note], key=lambda found: (found.file in own, _is_habit(found), found.commits, found.share)
            )
            if best.is_by_time and not _is_habit(best):
                return ""
            relation = f"within {_SAME_SITTING // 60} minutes of" if best.is_by_time else "with"
            return f"changed {relation} `{best.file}` in {best.commits} {'commit' if best.commits == 1 else 'commits'}"

        return Signal({note: math.log1p(50 * total) for note, total in totals.items()}, reason, decisive)

    def recency(self) -> Signal:
        """Score notes by how lately they were edited, as far as that has proved right in this repository."""
        last = {
            note: age
            for age, episode in reversed(list(enumerate(self._episodes[:_MEMORABLE])))
            for note in episode.notes
        }
        streak = math.sqrt(self._streak())
        scores = {note: streak * math.log((_MEMORABLE + 1) / (age + 1)) for note, age in last.items()}

        def reason(note: str) -> str:
            return f"edited lately, in {short_id(self._episodes[last[note]].commit)}" if last[note] < _LATELY else ""

        return Signal(scores, reason)

    def _episodes_with(self, file: str) -> dict[int, float]:
        """Return the age of each episode that went with a change to the file, and its share of the file's history."""
        commits = self._layer.checkout.history.commits_touching(file)
        shares = {}
        for commit, _, time, author, _, files, _ in sorted(commits):
            age = self._ages[commit] if commit in self._ages else _nearest(self._alone[author], time)
            if age is not None:
                focus = 1 / math.sqrt(len(self._episodes[age].notes)) / max(1, files / _FOCUSED)
                shares[age] = focus / (len(commits) + 1)
        return shares

    def _streak(self) -> float:
        """Return how often an edit went to one of the three notes that were edited last. With no history, 0.4."""
        repeats, edits = 0.8, 2
        for age, episode in enumerate(self._episodes[:_STREAK_WINDOW]):
            if episode.is_revision:
                before = dict.fromkeys(note for earlier in self._episodes[age + 1 : age + 10] for note in earlier.notes)
                repeats += not set(episode.notes).isdisjoint(list(before)[:_LATELY])
                edits += 1
        return repeats / edits


def _recency_weight(age: int) -> float:
    """Return what an episode counts for: the last ten or so for more, but an old one never for nothing."""
    return 0.3 + 0.9**age


def _is_habit(together: _CoChange) -> bool:
    """Return whether a note and a file change together often enough to suggest the note."""
    return together.share * math.sqrt(together.commits) >= _HABITUAL and together.commits > together.is_by_time


def _nearest(times: list[tuple[int, int]], time: int) -> int | None:
    """Return the age of the episode that is closest in time, if it is close."""
    at = bisect_left(times, (time, 0))
    gap, age = min(((abs(other - time), age) for other, age in times[max(0, at - 1) : at + 1]), default=(math.inf, 0))
    return age if gap <= _SAME_SITTING else None


def _episodes(candidates: Candidates) -> list[_Episode]:
    """Return the commits that wrote a few notes, newest first. They stay the same until memory is committed to."""
    memory = candidates.memory
    prefixes = [store.prefix for store in memory.stores]
    state = memory.layer.history.state_under(prefixes), memory.layer.is_elsewhere
    rows = memory.tables.remember("episodes", lambda: list(map(tuple, _read_episodes(candidates, prefixes))), state)
    return list(map(_Episode._make, rows))


def _read_episodes(candidates: Candidates, prefixes: list[str]) -> Iterator[_Episode]:
    layer, present = candidates.memory.layer, {path: path for path in candidates.paths}
    rows = layer.history.changes_under(prefixes, _MAX_CHANGES)
    for (commit, _, time, author, _, files, _), group in groupby(rows, lambda row: row[0]):
        changes = [(change.path, change.old, change.source) for _, change in group if change.new]
        present |= {source: present[path] for path, _, source in changes if source and path in present}
        written = {present[path]: old for path, old, source in changes if path in present and not source}
        if written and len(changes) < SWEEP:
            is_alone = layer.is_elsewhere or files == len(changes)
            yield _Episode(commit, author, time, list(written), any(written.values()), is_alone)
