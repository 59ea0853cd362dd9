"""How close notes and turns are to a query in meaning."""

import textwrap
from collections.abc import Callable
from pathlib import Path

from memlint.errors import MemlintError
from memlint.hosts.turns import PROSE
from memlint.memory.memory import Memory
from memlint.notes.secrets import mask
from memlint.progress import Progress
from memlint.recall.archive.period import Period
from memlint.recall.archive.store import Archive, open_archive
from memlint.recall.query import MAX_QUERY_CHARS
from memlint.recall.searching.results import Passage
from memlint.recall.searching.snippets import word_pattern
from memlint.recall.semantic import models
from memlint.recall.semantic.locations import note_vectors, turn_vectors
from memlint.recall.semantic.vectors import Vectors, with_vectors
from memlint.storage.layout import Role

_PART = 900  # characters: about what the models read at once
_CONTEXT = 300  # of the turn before, which says what "it" is
_PARTS_OF_A_FILE, _PARTS_OF_A_TURN = 32, 6
_UNRELATED = 0.2  # a cosine that any two texts may have
_LOWEST_LOGIT = -12


class Meaning:
    """Texts that changed since `index --semantic` are embedded first."""

    def __init__(self, query: str, progress: Progress | None) -> None:
        self._models = models.chosen()
        self._embedder = models.load_embedder(self._models)
        self._query = query[:MAX_QUERY_CHARS]
        self._vector = self._embedder.embed(self._query)
        self._progress = progress

    def of_notes(self, memory: Memory) -> dict[str, float]:
        """Return each note's closeness by its path, closest first."""
        close = self._close(note_vectors(memory), lambda vectors: _update_notes(vectors, memory, self._progress))
        files = memory.snapshot.files
        found = {path: close[files[path]] for path in memory.notes if files[path] in close}
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def of_turns(self, archive: Archive, period: Period) -> dict[int, float]:
        """Return each turn's closeness by its id, closest first."""
        close = self._close(
            turn_vectors(archive.folder), lambda vectors: _update_turns(vectors, archive, self._progress)
        )
        numbers = _prose(archive, period)
        return {numbers[uuid]: closeness for uuid, closeness in close.items() if uuid in numbers}

    def relevances(self, passages: list[Passage], terms: list[str]) -> list[float]:
        """Return the reranker's verdicts, from zero up. Without one, they are all zero."""
        try:
            reranker = models.load_reranker(self._models)
        except MemlintError:
            reranker = None  # `index --semantic` has said why
        if reranker is None:
            return [0] * len(passages)
        logits = reranker.scores(self._query, [_best_part(passage, terms) for passage in passages])
        return [max(0, logit - _LOWEST_LOGIT) for logit in logits]

    def _close(self, file: Path, update: Callable[[Vectors], object]) -> dict[str, float]:
        def compare(vectors: Vectors) -> dict[str, float]:
            update(vectors)
            return vectors.closeness(self._vector)

        cosines = with_vectors(file, self._embedder, compare)
        return {key: cosine - _UNRELATED for key, cosine in cosines.items() if cosine > _UNRELATED}


def embed(memories: list[Memory], archive_folder: Path, progress: Progress | None) -> int:
    embedder = models.load_embedder(models.chosen())

    def embed_notes(memory: Memory) -> int:
        def job(vectors: Vectors) -> int:
            count = _update_notes(vectors, memory, progress)
            vectors.pair_up({memory.snapshot.files[path] for path in memory.with_role(Role.NOTE)})
            return count

        return with_vectors(note_vectors(memory), embedder, job)

    with open_archive(archive_folder) as archive:
        turns = with_vectors(
            turn_vectors(archive_folder), embedder, lambda vectors: _update_turns(vectors, archive, progress)
        )
    return turns + sum(map(embed_notes, memories))


def _update_notes(vectors: Vectors, memory: Memory, progress: Progress | None) -> int:
    paths = {memory.snapshot.files[path]: path for path in memory.notes}

    def parts(content: str) -> list[str]:
        path = paths[content]
        return _parts(mask(f"{memory.notes[path].description}\n{memory.document(path).body}"), _PARTS_OF_A_FILE)

    return vectors.update(paths, parts, progress)


def _update_turns(vectors: Vectors, archive: Archive, progress: Progress | None) -> int:
    numbers = _prose(archive, Period())

    def parts(uuid: str) -> list[str]:
        turns = archive.turns([numbers[uuid]]).values()  # none, if it has just been forgotten
        return [part for turn in turns for part in _parts(turn.text, _PARTS_OF_A_TURN)]

    return vectors.update(numbers, parts, progress)


def _prose(archive: Archive, period: Period) -> dict[str, int]:
    query = f"select uuid, id from turns where role in {PROSE} and time between ? and ?"
    return dict(archive.database.execute(query, period.bounds))


def _best_part(passage: Passage, terms: list[str]) -> str:
    """Return the one that holds most of the query's words, after its context."""
    pattern = word_pattern(tuple(terms))
    parts = _parts(passage.text[passage.start :], _PARTS_OF_A_FILE, _PART - _CONTEXT)
    best = max(parts, key=lambda part: len({match.lastindex for match in pattern.finditer(part)}))
    return f"{passage.context[-_CONTEXT:]}\n{best}"


def _parts(text: str, most: int, size: int = _PART) -> list[str]:
    return textwrap.wrap(text[: most * size], size)[:most] or [""]
