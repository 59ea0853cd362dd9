"""What history says: which notes were edited with these files, for such work, and lately."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memlint.memory.history import SWEEP, storable
from memlint.notes.words import STOP_WORDS, words
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.signal import Signal
from memlint.recall.routing.situation import Situation
from memlint.recall.routing.vocabulary import is_telling, telling_paths

_MAX_CHANGES = 10_000  # to notes, newest first
_MEMORABLE = 300  # episodes whose subjects and order count
_STREAK_WINDOW = 40
_FOCUSED = 20  # a commit of more files says less about each
_SAME_SITTING = 1800  # seconds between a commit of notes alone and the code that it is about
_HABITUAL = 0.25  # the share of a file's commits that makes a note's company more than chance


class _Episode(NamedTuple):
    """A commit that wrote a few notes."""

    commit: str
    time: int
    subject: str
    notes: list[str]  # by their present paths
    is_revision: bool  # it edited one that was there before
    is_alone: bool  # it holds no code


class _Company(NamedTuple):
    share: float  # of the file's commits, with sweeps discounted
    commits: int
    file: str
    is_by_time: bool


class Habits:
    def __init__(self, candidates: Candidates, situation: Situation) -> None:
        self._workspace = candidates.memory.workspace
        self._situation = situation
        self._episodes = list(_episodes(candidates))

    def changed_together(self) -> Signal:
        totals: dict[str, float] = defaultdict(float)
        company: dict[str, list[_Company]] = defaultdict(list)
        ages = {episode.commit: age for age, episode in enumerate(self._episodes)}
        alone = sorted((episode.time, age) for age, episode in enumerate(self._episodes) if episode.is_alone)
        query = "select id, time, files from changes join commits on id = commit_id where path = ?"
        for file in self._situation.names:
            commits = self._workspace.project.history.database.execute(query, (storable(file),)).fetchall()
            met = {ages.get(commit, _nearest(alone, time)): files for commit, time, files in commits}
            shares: dict[str, list[tuple[float, bool]]] = defaultdict(list)
            for age, files in met.items():
                if age is not None:
                    episode = self._episodes[age]
                    share = 1 / math.sqrt(len(episode.notes)) / max(1, files / _FOCUSED) / (len(commits) + 1)
                    for note in episode.notes:
                        totals[note] += share * _vividness(age)
                        shares[note].append((share, episode.is_alone))
            for note, found in shares.items():
                company[note].append(_Company(sum(s for s, _ in found), len(found), file, any(a for _, a in found)))
        own = set(telling_paths(self._situation.names))
        telling = [note for note, found in company.items() if any(_is_habit(c) and c.file in own for c in found)]

        def reason(note: str) -> str:
            best = max(
                company[note], key=lambda found: (found.file in own, _is_habit(found), found.commits, found.share)
            )
            relation = f"within {_SAME_SITTING // 60} minutes of" if best.is_by_time else "with"
            return f"changed {relation} `{best.file}` in {best.commits} {'commit' if best.commits == 1 else 'commits'}"

        return Signal({note: math.log1p(50 * total) for note, total in totals.items()}, reason, telling)

    def like_commits(self) -> Signal:
        """Subjects say in the project's own words what each note was edited for."""
        said = {word for topic in self._situation.topics for word in words(topic.text)} - STOP_WORDS
        episodes = self._episodes[:_MEMORABLE] if said else []
        shared = [said.intersection(words(episode.subject)) for episode in episodes]
        uses = Counter(word for found in shared for word in found)
        totals: dict[str, float] = defaultdict(float)
        closest: dict[str, tuple[float, str]] = {}
        for age, (episode, found) in enumerate(zip(episodes, shared, strict=True)):
            likeness = math.fsum(math.log((len(episodes) + 1) / (uses[word] + 0.5)) for word in found) ** 2
            for note in episode.notes if found else ():
                totals[note] += likeness / len(episode.notes) * _vividness(age)
                if telling := sorted((uses[word], word) for word in found if is_telling(word)):
                    reason = f'edited in {episode.commit[:7]}, whose subject also has "{telling[0][1]}"'
                    closest[note] = max(closest.get(note, (0.0, "")), (likeness, reason))
        scores = {note: math.log1p(total / 10) for note, total in totals.items()}
        return Signal(scores, lambda note: closest[note][1] if note in closest else "")

    def recency(self) -> Signal:
        """It counts for as much as it has proved right in this repository."""
        last = {
            note: age
            for age, episode in reversed(list(enumerate(self._episodes[:_MEMORABLE])))
            for note in episode.notes
        }
        streak = self._streak()
        scores = {note: streak * math.log((_MEMORABLE + 1) / (age + 1)) for note, age in last.items()}
        return Signal(scores, lambda note: f"last edited in {self._episodes[last[note]].commit[:7]}")

    def _streak(self) -> float:
        """How often an edit went to one of the three notes that were edited last. With no history, 0.4."""
        repeats, edits = 0.8, 2
        for age, episode in enumerate(self._episodes[:_STREAK_WINDOW]):
            if episode.is_revision:
                before = dict.fromkeys(note for earlier in self._episodes[age + 1 : age + 10] for note in earlier.notes)
                repeats += not set(episode.notes).isdisjoint(list(before)[:3])
                edits += 1
        return repeats / edits


def _vividness(age: int) -> float:
    """The last ten episodes or so count for more, but an old one never stops counting."""
    return 0.3 + 0.9**age


def _is_habit(company: _Company) -> bool:
    """Being near in time once may be chance. Repeats make up for a smaller share."""
    return company.share * math.sqrt(company.commits) >= _HABITUAL and company.commits > company.is_by_time


def _nearest(times: list[tuple[int, int]], time: int) -> int | None:
    """The age of the episode that is closest in time, if it is close."""
    at = bisect_left(times, (time, 0))
    gap, age = min(((abs(other - time), age) for other, age in times[max(0, at - 1) : at + 1]), default=(math.inf, 0))
    return age if gap <= _SAME_SITTING else None


def _episodes(candidates: Candidates) -> Iterator[_Episode]:
    """Newest first."""
    workspace = candidates.memory.workspace
    prefixes = [storable(store.prefix) for store in candidates.memory.stores]
    in_stores = " or ".join(f"path >= ?{n} and path < ?{n} || char(1114111)" for n in range(1, len(prefixes) + 1))
    query = f"""
        select id, time, subject, files, path, old, source from changes cross join commits on id = commit_id
        where ({in_stores}) and new != '' order by generation desc, id, path limit {_MAX_CHANGES}
    """
    present = {path: path for path in candidates.notes}
    is_elsewhere = workspace.root != workspace.project.root
    rows = workspace.history.database.execute(query, prefixes).fetchall()
    for (commit, time, subject, files), group in groupby(rows, lambda row: row[:4]):
        changes = [row[4:] for row in group]
        present |= {source: present[path] for path, _, source in changes if source and path in present}
        written = {present[path]: old for path, old, source in changes if path in present and not source}
        if written and len(changes) < SWEEP:
            is_alone = is_elsewhere or files == len(changes)
            yield _Episode(commit, time, subject, list(written), any(written.values()), is_alone)
