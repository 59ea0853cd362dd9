"""What the notes' text says about the situation: its words, its tags, and the files that it names."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from string import punctuation

from memlint.memory.layout import MEMORY, NOTE
from memlint.notes.words import STOP_WORDS, fold, words
from memlint.recall.query import split_humps, terms
from memlint.recall.routing.candidates import Candidates
from memlint.recall.routing.signal import Signal
from memlint.recall.routing.situation import Situation, Topic
from memlint.recall.routing.vocabulary import is_telling, telling_paths
from memlint.recall.text_index import Holders, TextIndex, Weights

_RANKED = 150  # hits that get a score
_EXAMINED = 12  # of those, the best are looked at word by word
_MAX_FILE_TERMS = 200
_HEAD_ONLY = Weights(1, 1, 0)
_CONVINCING = 0.6
_BODY_WORD = 0.5  # against a word in the title or description
_SHORT_NOTE = 300  # tokens; a longer body holds more words by chance
_FEW = 3  # notes; what more than a few name or are tagged with singles none of them out


class Wording:
    def __init__(self, candidates: Candidates, situation: Situation) -> None:
        self._notes = candidates.notes
        self._memory = candidates.memory
        self._situation = situation
        self._index = TextIndex(candidates.memory)
        self._terms = {topic: terms(topic.text) for topic in situation.topics}
        self._counts = {term: self._index.count(term) for found in self._terms.values() for term in found}

    def text(self) -> Signal:
        """BM25 of what was said, over the whole note."""
        telling = [path for path in self._examined if self._best_topic(path)[0] >= _CONVINCING]
        return Signal(self._text_scores, self._shared_words, telling)

    def title(self) -> Signal:
        """The same over titles and descriptions, which say what a note is about and not what it touches on."""
        return Signal(self._title_scores, lambda path: "")

    def file_names(self) -> Signal:
        """BM25 of the files' names and the words in them, which also finds the classes and modules so named."""
        names = self._situation.names
        stems = [path.rpartition("/")[2].rpartition(".")[0] for path in names]
        parts = (word for stem in stems for word in words(split_humps(stem)) if word not in STOP_WORDS)
        wanted = list(islice(filter(None, dict.fromkeys([*map(fold, stems), *parts])), _MAX_FILE_TERMS))
        scores = self._scores(wanted)
        named, telling = self._naming_notes()

        def reason(path: str) -> str:
            if path in named:
                return f"names `{named[path]}`"
            held = [term for term, holders in self._index.holders(wanted, [path]).items() if holders.anywhere]
            quoted = ", ".join(f'"{term}"' for term in _first_few(sorted(held, key=self._index.count)))
            return f"has {quoted}, from the files' names" if held else ""

        return Signal(dict.fromkeys(named, 0.0) | scores, reason, telling)

    def tags(self) -> Signal:
        situation = self._situation
        texts = [*(topic.text for topic in situation.topics), *situation.names]
        said = f" {fold(' '.join(texts))} "
        tagged = {path: note.listed("tags") for path, note in self._notes.items() if "tags" in note.fields}
        uses = Counter(tag for tags in tagged.values() for tag in tags)
        spoken = {tag for tag in uses if fold(tag) and f" {fold(tag)} " in said}
        found = {
            path: min(shared, key=lambda tag: (uses[tag], tag))
            for path, tags in tagged.items()
            if (shared := spoken.intersection(tags))
        }
        # A note's tags are there to bring it up. A wiki's mostly sort pages into categories.
        telling = [path for path, tag in found.items() if uses[tag] <= _FEW and self._is_memory_note(path)]
        scores = {path: 1 / math.sqrt(uses[tag]) for path, tag in found.items()}
        return Signal(scores, lambda path: f'tagged "{found[path]}"', telling)

    @cached_property
    def _text_scores(self) -> dict[str, float]:
        return self._scores(self._ranking_terms)

    @cached_property
    def _title_scores(self) -> dict[str, float]:
        return self._scores(self._ranking_terms, _HEAD_ONLY)

    @cached_property
    def _ranking_terms(self) -> list[str]:
        """BM25 gives nothing for a word that half the files hold, and those are the slow ones."""
        present = [term for term, count in self._counts.items() if count]
        return [term for term in present if 2 * self._counts[term] < len(self._memory.notes)] or present

    def _scores(self, wanted: Sequence[str], weights: Weights | None = None) -> dict[str, float]:
        """As shares of the best, which comes first."""
        hits = self._index.search(wanted, [NOTE], _RANKED, weights) if wanted else []
        return {path: score / hits[0].score for path, score in hits if score > 0}

    @cached_property
    def _examined(self) -> list[str]:
        return list(dict.fromkeys([*islice(self._text_scores, _EXAMINED), *islice(self._title_scores, _EXAMINED)]))

    @cached_property
    def _holders(self) -> dict[str, Holders]:
        return self._index.holders(filter(is_telling, self._counts), self._examined)

    def _best_topic(self, path: str) -> tuple[float, Topic]:
        return max((self._evidence(path, found), topic) for topic, found in self._terms.items())

    def _evidence(self, path: str, said: Iterable[str]) -> float:
        """How much the note has of what was said, times the share that this is of it.

        So one rare word in a title convinces if it is all that was said, and it takes three among nine.
        """
        in_body = _BODY_WORD * min(1.0, math.sqrt(_SHORT_NOTE / max(1, self._notes[path].tokens)))
        shared = total = 0.0
        for term in filter(is_telling, said):
            rarity, holders = self._rarity(term), self._holders[term]
            shared += rarity * (1 if path in holders.in_head else in_body if path in holders.anywhere else 0)
            total += rarity
        return shared * shared / total if total else 0.0

    def _rarity(self, term: str) -> float:
        """1 for a word that hardly any file has, and near 0 for one that all have."""
        files = len(self._memory.notes) + 2 * _FEW
        return min(1.0, math.log(files / max(1, self._counts[term])) / math.log(files / _FEW))

    def _shared_words(self, path: str) -> str:
        if path not in self._examined:
            return ""
        topic = self._best_topic(path)[1]
        held = [term for term in filter(is_telling, self._terms[topic]) if path in self._holders[term].anywhere]
        held.sort(key=lambda term: (path not in self._holders[term].in_head, self._counts[term]))
        typed = {fold(word): word.strip(punctuation) for word in topic.text.split()}
        quoted = ", ".join(f'"{typed.get(term, term)}"' for term in _first_few(held))
        return f"has {quoted}, from {topic.origin}" if held else ""

    def _naming_notes(self) -> tuple[dict[str, str], set[str]]:
        """The file that each note names, the rarest first; and the notes that are among few to name one."""
        names, telling = self._situation.names, set()
        named: dict[str, str] = {}
        files = [
            (self._index.count(fold(names[file])), file) for file in telling_paths(names) if " " in fold(names[file])
        ]
        for count, file in sorted(files):
            hits = self._index.search([fold(names[file])], [NOTE], _EXAMINED) if count else []
            for rank, (path, _) in enumerate(hits):
                named.setdefault(path, file)
                if rank < _FEW:
                    telling.add(path)
        return named, telling

    def _is_memory_note(self, path: str) -> bool:
        store = self._memory.places[path].store
        return store is not None and store.profile == MEMORY


def _first_few(found: Iterable[str]) -> list[str]:
    """Without those that only repeat a part of another."""
    shown: list[str] = []
    for term in found:
        if len(shown) < _FEW and not any(set(term.split()) & set(other.split()) for other in shown):
            shown.append(term)
    return shown
