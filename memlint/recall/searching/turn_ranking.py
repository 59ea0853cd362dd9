"""Ranking an archive's turns. In a conversation the words of one thought are spread over several turns."""

from collections import defaultdict
from datetime import date
from functools import partial
from typing import NamedTuple

from memlint.hosts import turns as roles
from memlint.hosts.turns import Turn
from memlint.notes.secrets import mask
from memlint.recall.archive.period import Period
from memlint.recall.archive.store import Archive
from memlint.recall.query import all_of, any_of
from memlint.recall.searching.dates import period_meant
from memlint.recall.searching.question import Question
from memlint.recall.searching.results import ACTIVITY, TRANSCRIPT, Candidate, Passage, Result, Shortlist
from memlint.recall.searching.turn_index import LANE_BITS, TurnIndex
from memlint.storage.database import JSON_LIST

_Credit = dict[int, dict[str, float]]

TURN_WEIGHT = 0.6
# What a word counts for in the turns around the one that holds it, by their distance. A reply takes up its subject.
_REACH = {-2: 0.2, -1: 0.4, 0: 1.0, 1: 0.6, 2: 0.5}
_REACH_OF_A_QUESTION = _REACH | {1: 1.0}
_SAME_SESSION = 0.2
_IN_PERIOD = 3.0
_ROLE_WEIGHTS = {roles.SUMMARY: 0.9, roles.CALL: 0.6, roles.OUTPUT: 0.6, roles.ACTIVITY: 0.55}
# BM25 favours "ok, staging" over the turn that explains it. Up to this many characters, length makes up for that.
_FULL_SIZE, _SIZE_POWER = 400, 0.2
_SEEDS = 200
_SEED_BUDGET = 10_000  # rows that FTS5 ranks to find the seeds


class _Place(NamedTuple):
    turn: int
    role: str
    time: str
    size: int
    asks: bool


class _Match(NamedTuple):
    is_exact: bool
    score: float
    terms: frozenset[str]  # that it holds, or that are near it


def shortlist_turns(index: TurnIndex, question: Question) -> Shortlist:
    archive, filters = index.archive, question.filters
    counts = index.frequencies(question.terms)
    ranked = _rank(index, question, counts) if counts and index.size else {}
    closeness = (
        question.meaning.of_turns(archive, filters.period) if question.meaning and filters.wants(TRANSCRIPT) else {}
    )
    # Twice the depth, since a session's repeats are dropped.
    best = sorted(ranked, key=lambda number: (*ranked[number][:2], number), reverse=True)[: 2 * question.depth]
    numbers = list(dict.fromkeys([*best, *([] if question.phrases else list(closeness)[: question.depth])]))
    turns, project = archive.turns(numbers), archive.about.get("project")
    candidates: dict[tuple[str, str], Candidate] = {}
    for number in filter(turns.__contains__, numbers):
        turn = turns[number]
        is_exact, strength, matched = ranked.get(number, _Match(False, 0, frozenset()))
        context = archive.before(number, turn) if question.meaning else ""
        load = partial(_passage, _result(archive, turn, project), turn, context)
        candidates.setdefault(
            (turn.session, turn.text),
            Candidate(strength, matched, closeness.get(number, 0), TURN_WEIGHT, load, is_exact),
        )
    return Shortlist(list(candidates.values()), index.size, counts, is_conversation=True)


def _passage(result: Result, turn: Turn, context: str) -> Passage:
    """Return a turn masked again, since a hook may not have had the time to clean an old archive."""
    return Passage(result, mask(turn.text), 0, context)


def _result(archive: Archive, turn: Turn, project: str | None) -> Result:
    kind = ACTIVITY if turn.role == roles.ACTIVITY else TRANSCRIPT
    path, day = archive.origin(turn), turn.moment.date()
    agent = archive.host_of(turn.session)
    return Result(kind, path, day, type=turn.role, session=turn.session, uuid=turn.uuid, project=project, agent=agent)


def _rank(index: TurnIndex, question: Question, counts: dict[str, int]) -> dict[int, _Match]:
    """Return how each matching turn matches, by its number."""
    meant = period_meant(question.text, date.fromisoformat(index.newest[:10]))
    around = list({seed + step for seed in _seeds(index, question, counts, meant) for step in _REACH})
    query = f"select * from places where place in {JSON_LIST}"
    places = {row[0]: _Place(*row[1:]) for row in index.database.execute(query, (str(around),))}
    held = {term: index.strengths(term, list(places), count) for term, count in counts.items()}
    near, in_lane = _spread(held, places)
    (since, until), (first, last) = question.filters.period.bounds, meant.bounds if meant else ("", "")
    ranked = {}
    exact, quoting = (index.holding_all(phrases, list(places)) for phrases in (question.verbatim, question.phrases))
    for place in quoting if question.phrases else set[int]().union(*held.values()):
        turn, role, time, size, _ = places[place]
        if since <= time <= until:
            score = sum(near[place].values()) + _SAME_SESSION * sum(in_lane[place >> LANE_BITS].values())
            score *= _ROLE_WEIGHTS.get(role, 1) * min(1, size / _FULL_SIZE) ** _SIZE_POWER
            score *= _IN_PERIOD if first <= time <= last else 1
            ranked[turn] = _Match(place in exact, score, frozenset(near[place]))
    return ranked


def _spread(held: dict[str, dict[int, float]], places: dict[int, _Place]) -> tuple[_Credit, _Credit]:
    """Return the most that each term gives to each place, and to each lane."""
    near: _Credit = defaultdict(dict)
    in_lane: _Credit = defaultdict(dict)
    for term, holders in held.items():
        for place, strength in holders.items():
            lane = in_lane[place >> LANE_BITS]
            lane[term] = max(lane.get(term, 0), strength)
            for step, share in (_REACH_OF_A_QUESTION if places[place].asks else _REACH).items():
                near[place + step][term] = max(near[place + step].get(term, 0), strength * share)
    return near, in_lane


def _seeds(index: TurnIndex, question: Question, counts: dict[str, int], meant: Period | None) -> list[int]:
    """Return the places worth a closer look. In a large archive only the rarer words are asked for."""
    rarest = sorted(counts, key=counts.__getitem__)
    wanted = max(_SEEDS, 2 * question.depth)
    query = f"""
        select place from texts cross join places on place = texts.rowid
        where texts match ? and time between ? and ? and iif(role = '{roles.ACTIVITY}', ?, ?)
        order by bm25(texts) * iif(time between ? and ?, {_IN_PERIOD}, 1) * iif(role in {roles.PROSE}, 2, 1), turn desc
        limit ?
    """
    filters = question.filters
    limits = (*filters.period.bounds, filters.wants(ACTIVITY), filters.wants(TRANSCRIPT))

    def best(match: str) -> list[int]:
        values = (match, *limits, *(meant.bounds if meant else ("", "")), wanted)
        return [place for (place,) in index.database.execute(query, values)]

    if question.phrases:
        return best(all_of(question.phrases)) + best(all_of(question.verbatim))
    seeds: dict[int, None] = {}
    while rarest and len(seeds) < question.depth:
        terms = [rarest.pop(0)]
        while rarest and sum(map(counts.__getitem__, (*terms, rarest[0]))) <= _SEED_BUDGET:
            terms.append(rarest.pop(0))
        seeds |= dict.fromkeys(best(any_of(terms, index.languages)))
    return [*seeds, *best(all_of(question.verbatim))]
