"""What the notes' text says about the work: its words, its tags, and the files that it names."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from memlint.notes.words import STOP_WORDS, fold, words
from memlint.recall.query import split_humps, terms
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.overlap import Overlap, first_few
from memlint.recall.routing.signal import Signal
from memlint.recall.routing.vocabulary import distinctive_paths
from memlint.recall.routing.work_context import WorkContext
from memlint.recall.text_index import TextIndex, Weights
from memlint.storage.layout import MEMORY, Role

_RANKED = 150  # hits that get a score
_EXAMINED = 12  # of those, the best are looked at word by word
_MAX_FILE_TERMS = 200
_HEAD_ONLY = Weights(1, 1, 0)
_WEAK = 2.0  # in BM25
_FEW = 3  # notes; what more than a few name or are tagged with singles none of them out


class Wording:
    def __init__(self, candidates: Candidates, context: WorkContext) -> None:
        self._candidates = candidates
        self._memory = candidates.memory
        self._context = context
        self._index = TextIndex.of(candidates.memory)

    def text(self) -> Signal:
        """Score notes by the BM25 of what was said, over their whole text."""
        best = {*islice(self._text_scores, _EXAMINED), *islice(self._title_scores, _EXAMINED)}
        overlap = Overlap(self._index, self._memory.notes, self._context.topics, best)
        return Signal(
            dict.fromkeys(best, 0.0) | self._text_scores, overlap.reason, list(filter(overlap.convinces, best))
        )

    def title(self) -> Signal:
        """Score notes by the same over titles and descriptions, which say what a note is about."""
        return Signal(self._title_scores, lambda path: "")

    def file_names(self) -> Signal:
        """Score notes by the BM25 of the files' names and the words in them, which also finds classes so named."""
        names = self._context.names
        stems = [path.rpartition("/")[2].rpartition(".")[0] for path in names]
        parts = (word for stem in stems for word in words(split_humps(stem)) if word not in STOP_WORDS)
        wanted = list(islice(filter(None, dict.fromkeys([*map(fold, stems), *parts])), _MAX_FILE_TERMS))
        scores = self._scores(wanted)
        named, decisive = self._naming_notes()

        def reason(path: str) -> str:
            if path in named:
                return f"names `{named[path]}`"
            held = [term for term, holders in self._index.holders(wanted, [path]).items() if holders.anywhere]
            quoted = ", ".join(f'"{term}"' for term in first_few(sorted(held, key=self._index.count)))
            return f"has {quoted}, from the files' names" if held else ""

        return Signal(dict.fromkeys(named, 0.0) | scores, reason, decisive)

    def tags(self) -> Signal:
        context = self._context
        texts = [*(topic.text for topic in context.topics), *context.names]
        said = f" {fold(' '.join(texts))} "
        tagged = {path: note.listed("tags") for path, note in self._candidates.with_field("tags").items()}
        uses = Counter(tag for tags in tagged.values() for tag in tags)
        spoken = {tag for tag in uses if fold(tag) and f" {fold(tag)} " in said}
        found = {
            path: min(shared, key=lambda tag: (uses[tag], tag))
            for path, tags in tagged.items()
            if (shared := spoken.intersection(tags))
        }
        # A note's tags are there to bring it up. A wiki's mostly sort pages into categories.
        decisive = [path for path, tag in found.items() if uses[tag] <= _FEW and self._is_memory_note(path)]
        scores = {path: 1 / math.sqrt(uses[tag]) for path, tag in found.items()}
        return Signal(scores, lambda path: f'tagged "{found[path]}"', decisive)

    @cached_property
    def _text_scores(self) -> dict[str, float]:
        return self._scores(self._ranking_terms)

    @cached_property
    def _title_scores(self) -> dict[str, float]:
        return self._scores(self._ranking_terms, _HEAD_ONLY)

    @cached_property
    def _ranking_terms(self) -> list[str]:
        """BM25 gives nothing for a word that half the files hold, and those are the slow ones."""
        said = list(dict.fromkeys(term for topic in self._context.topics for term in terms(topic.text)))
        most = max(_RANKED, len(self._memory.notes) // 2)
        return [term for term in said if 0 < self._index.count(term) <= most] or said

    def _scores(self, wanted: Sequence[str], weights: Weights | None = None) -> dict[str, float]:
        """Return BM25 scores as shares of the best, which comes first, and counts for half if it is weak itself."""
        hits = self._index.search(wanted, [Role.NOTE], _RANKED, weights) if wanted else []
        return {path: score / (hits[0].score + min(hits[0].score, _WEAK)) for path, score in hits if score > 0}

    def _naming_notes(self) -> tuple[dict[str, str], set[str]]:
        """Return the file that each note names, the rarest first; and the notes that are among few to name one."""
        names, decisive = self._context.names, set()
        named: dict[str, str] = {}
        # A name of one word, such as `deploy`, would match plain prose. `Makefile` and its like don't.
        files = [file for file in distinctive_paths(names) if " " in fold(names[file]) or names[file].endswith("file")]
        for count, file in sorted((self._index.count(fold(names[file])), file) for file in files):
            hits = self._index.search([fold(names[file])], [Role.NOTE], _EXAMINED) if count else []
            for rank, (path, _) in enumerate(hits):
                named.setdefault(path, file)
                if rank < _FEW:
                    decisive.add(path)
        return named, decisive

    def _is_memory_note(self, path: str) -> bool:
        store = self._memory.places[path].store
        return store is not None and store.profile == MEMORY
