"""Weighing the evidence, and choosing the few notes to suggest."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.declared import governed
from memlint.recall.routing.signal import Signal, stated
from memlint.recall.routing.symbols import SYMBOLS, shared_symbols
from memlint.recall.routing.table import routing_table
from memlint.recall.routing.wording import Wording
from memlint.recall.routing.work_context import Topic, WorkContext
from memlint.storage.facts import CLAIMS, NOTES, REFERENCES, Note

# benchmarks/router_fit.py fits all but the first two, which no public store uses enough to measure.
WEIGHTS = {
    "paths": 5.0,
    "routing table": 5.0,
    "tags": 0.2,
    "text": 3.1,
    "title": 1.8,
    "file names": 2.2,
    "symbols": 2.1,
    "changed together": 0.6,
    "recency": 0.5,
}
_TRUST = {"measured": 0.3, "stated": 0.2}  # enough to settle a near tie, and no more
_HAS_SOURCE = 0.1
_USUAL = 3  # results, which take about 200 tokens
_MOST_DECISIONS = 6
_REASONS = 2
_REASONS_LENGTH = 120


class Route(NamedTuple):
    path: str  # from the memory's root; for a note of another layer, the whole path
    score: float
    tokens: int  # what reading it costs
    reasons: list[str]
    description: str
    stale: bool  # verify it before relying on it
    file: Path
    corrections: tuple[str, ...] = ()  # of the claims in it that the code contradicts
    effect: str = "shown"  # on a command or an edit: or "turned back once", or "refused"
    passage: str = ""  # that applies to a command or a failure
    shared_by: str | None = None  # the shared layer that it is in


class _Ranked(NamedTuple):
    governs: bool  # it is a decision whose `paths` match
    score: float
    path: str
    candidates: Candidates
    signals: dict[str, Signal]


def rank_notes(view: View, context: WorkContext, limit: int | None = None) -> list[Route]:
    """Return the few notes that clearly matter, and often none; or, with `limit`, that many of the best."""
    ranked = [entry for each in view.with_notes for entry in _rank(Candidates(each), context, limit is None)]
    ranked.sort(key=lambda entry: (not entry.governs, -entry.score, entry.path))
    allowed = (entry for entry in ranked if entry.candidates.allows(entry.path))
    best = list(islice(allowed, limit or _MOST_DECISIONS))
    if limit is None:
        best = [entry for rank, entry in enumerate(best) if rank < _USUAL or entry.governs]
    best.sort(key=lambda entry: bool(_overrulings(view, entry.candidates.memory, entry.path)))
    for memory in {entry.candidates.memory for entry in best}:
        from memlint.memory.truth.judged_claims import claims_of

        claims_of(memory, [entry.path for entry in best if entry.candidates.memory is memory])  # in one search
    return [describe_note(view, entry.candidates.memory, entry.path, entry.score, _reasons(entry)) for entry in best]


def fill_tables(memory: Memory) -> None:
    """Do ahead of time what the first prompt or search would wait for."""

    def fill(paths: Collection[str]) -> dict[str, None]:
        memory.tables.rows_of(paths, CLAIMS, along=[NOTES, REFERENCES, SYMBOLS])
        memory.tables.rows_of(paths, SYMBOLS)
        memory.past.last_edits_of(paths)
        return {}

    memory.tables.remember_each("filled", fill)
    gather(Candidates(memory), WorkContext([Topic("any prompt", "")], ["any file"], {}, []))
    memory.layer.checkout.history.gap  # noqa: B018


def gather(candidates: Candidates, context: WorkContext, only_decisive: bool = False) -> dict[str, Signal]:
    """Return each signal, by its name in WEIGHTS."""
    wording = Wording(candidates, context)
    covered = governed(candidates, context.paths)
    signals = {
        "paths": stated({path: f"its paths cover `{file}`" for path, file in covered.items()}),
        "routing table": routing_table(candidates, context),
        "tags": wording.tags(),
        "text": wording.text(),
        "title": wording.title(),
        "file names": wording.file_names(),
        "symbols": shared_symbols(candidates, context),
    }
    # Without files, history can only put notes in order, and most prompts leave nothing to order.
    if context.paths or not only_decisive or len(_decisive(signals)) > 1:
        from memlint.recall.routing.co_changes import CoChanges

        co_changes = CoChanges(candidates, context)
        signals["changed together"] = co_changes.changed_together()
        signals["recency"] = co_changes.recency()
    return signals


def _rank(candidates: Candidates, context: WorkContext, only_decisive: bool) -> Iterator[_Ranked]:
    if not candidates.paths:
        return
    signals = gather(candidates, context, only_decisive)
    scores: dict[str, float] = defaultdict(float)
    for name, signal in signals.items():
        for path, score in signal.scores.items():
            scores[path] += WEIGHTS[name] * score
    for path in _decisive(signals) if only_decisive else candidates.paths:
        note = candidates.memory.notes[path]
        governs = note.type == "decision" and path in signals["paths"].scores
        yield _Ranked(governs, scores[path] + _provenance(note), path, candidates, signals)


def _decisive(signals: dict[str, Signal]) -> set[str]:
    return {path for signal in signals.values() for path in signal.decisive}


def _provenance(note: Note) -> float:
    return _TRUST.get(str(note.fields.get("trust")), 0.0) + (_HAS_SOURCE if note.fields.get("source") else 0.0)


def _reasons(entry: _Ranked) -> list[str]:
    path = entry.path
    strongest = sorted(
        (path not in signal.decisive, name == "recency", -WEIGHTS[name] * signal.scores[path], name)
        for name, signal in entry.signals.items()
        if path in signal.scores
    )
    found = (entry.signals[name].reason(path) for *_, name in strongest)
    reasons = list(islice(filter(None, found), _REASONS)) or ["nothing points to it"]
    return reasons[:1] if len("".join(reasons)) > _REASONS_LENGTH else reasons


def _overrulings(view: View, memory: Memory, path: str) -> list[str]:
    """Return, in words, where the project's own memory contradicts a shared note."""
    if not memory.layer.shared_as:
        return []
    from memlint.memory.conflicts import overruled_in

    own = (each for each in overruled_in(view, memory) if each.path == path)
    return [f"{view.label(each.nearer, each.by)} overrules line {each.line}" for each in own]


def describe_note(view: View, memory: Memory, path: str, score: float, reasons: list[str]) -> Route:
    from memlint.memory.freshness import freshness, is_timeless
    from memlint.memory.truth.judged_claims import correction_lines

    note, fresh = memory.notes[path], freshness(memory, path)
    if stale := fresh.is_stale and bool(fresh.broken or not (fresh.support or is_timeless(memory, path, fresh))):
        reasons = [*reasons, f"{'the code contradicts it' if fresh.broken else 'stale'}: verify first"]
    return Route(
        view.label(memory, path),
        round(score, 2),
        note.tokens,
        [*reasons, *_overrulings(view, memory, path)],
        note.summary,
        stale,
        memory.layer.root / path,
        correction_lines(memory, path),
        shared_by=memory.layer.shared_as or None,
    )
