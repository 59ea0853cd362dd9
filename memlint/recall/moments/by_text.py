"""The notes whose text makes it likely that they hold a lesson for an action."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memlint.recall.moments.clues import Clues
from memlint.recall.moments.index import LessonIndex, Mention
from memlint.recall.statistics import relative_rarity
from memlint.recall.text_index import Weights

# benchmarks/moments_fit.py fits these.
WEIGHTS = {
    "text": 3.0,
    "title": 1.0,
    "warning": 0.4,
    "feedback": 0.15,
    "command": 0.65,
    "check": -1.0,
    "failed check": -1.55,
    "slip": -1.35,
    "edit of a test": -0.7,
}
THRESHOLD = 6.15
_COLUMNS = Weights(title=2, summary=1, body=1)
_MENTIONS = 3_000  # that are read for one action, those of the rarest terms first
_USUAL_LENGTH, _LENGTH_POWER = 1000, 0.15  # tokens. A longer note holds more words by chance than BM25 allows for
_WEIGHED = 8  # notes


class Evidence(NamedTuple):
    path: str
    features: dict[str, float]  # by their names in WEIGHTS
    shared: Clues  # the terms that the note holds, each with its weight and rarity

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.features.items())


def weigh_notes(index: LessonIndex, clues: Clues, circumstances: dict[str, bool]) -> Iterator[Evidence]:
    """Yield the evidence for the few notes that share the most with an action."""
    counts = {term: count for term in clues if (count := index.count_as_written(term))}
    weights = {term: clues[term] * relative_rarity(count, index.size) for term, count in counts.items()}
    held: dict[str, dict[str, Mention]] = defaultdict(dict)
    room = _MENTIONS
    for term in sorted(counts, key=counts.__getitem__):
        if (room := room - counts[term]) < 0:
            break
        for mention in index.mentions(term, counts[term], _COLUMNS):
            held[mention.path][term] = mention
    totals = {path: sum(weights[term] * _density(own[term]) for term in own) for path, own in held.items()}
    for path in sorted(totals, key=lambda path: (-totals[path], path))[:_WEIGHED]:
        own = held[path]
        features = {
            "text": math.log1p(totals[path]),
            "title": math.log1p(sum(weights[term] for term in own if own[term].in_title)),
            "warning": math.log1p(sum(weights[term] for term in own if own[term].in_warning)),
            "feedback": any(mention.type == "feedback" for mention in own.values()),
        }
        yield Evidence(path, features | circumstances, {term: weights[term] for term in own})


def _density(mention: Mention) -> float:
    return mention.density * math.pow(_USUAL_LENGTH / max(_USUAL_LENGTH, mention.tokens), _LENGTH_POWER)
