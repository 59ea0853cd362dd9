"""Search by meaning. This module is cheap to import, and needs nothing of the `[semantic]` extra."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.errors import MemlintError
from memlint.recall.semantic.locations import note_vectors, turn_vectors
from memlint.storage.layout import Role

if TYPE_CHECKING:
    from memlint.memory.memory import Memory
    from memlint.progress import Progress
    from memlint.recall.semantic.meaning import Meaning

_EXTRA = "apsw huggingface_hub numpy onnxruntime safetensors sqlite_vec threadpoolctl tokenizers".split()


def is_installed() -> bool:
    return all(map(find_spec, _EXTRA))


def _require_extra() -> None:
    if not is_installed():
        raise MemlintError(
            "--semantic needs memlint's `semantic` extra. In memlint's checkout, run `pip install '.[semantic]'`."
        )


def prepare_models(embedder: str | None = None, reranker: str | None = None) -> list[str]:
    """Get the models ready, and return notices. Only this may download. See `models.prepare`."""
    _require_extra()
    from memlint.recall.semantic.models import prepare

    return prepare(embedder, reranker)


def load_meaning(query: str, progress: Progress | None) -> Meaning:
    _require_extra()
    from memlint.recall.semantic.meaning import Meaning

    return Meaning(query, progress)


def embed_all(memories: list[Memory], archive_folder: Path, progress: Progress | None) -> int:
    """Embed what is new or changed, and count it."""
    _require_extra()
    from memlint.recall.semantic.meaning import embed

    return embed(memories, archive_folder, progress)


def paraphrases(memory: Memory) -> dict[tuple[str, str], float]:
    """Return the pairs of notes that were close in meaning at the last `index --semantic`, with their cosine.

    A note that was edited since is in no pair. No model is loaded.
    """
    file = note_vectors(memory)
    if not (file.exists() and is_installed()):
        return {}
    try:
        with closing(sqlite3.connect(file)) as database:
            pairs = database.execute("select * from pairs").fetchall()
    except sqlite3.Error:
        return {}  # the next `index --semantic` builds it again
    paths = defaultdict(list)
    for path in memory.with_role(Role.NOTE):
        paths[memory.snapshot.files[path]].append(path)
    return {(min(a, b), max(a, b)): cosine for one, other, cosine in pairs for a in paths[one] for b in paths[other]}


def forget_vectors(archive_folder: Path, uuids: list[str]) -> None:
    """Delete these turns' vectors. The others stay, since they are slow to make again."""
    if (file := turn_vectors(archive_folder)).exists():
        try:
            with closing(sqlite3.connect(file)) as database, database:
                database.execute("pragma secure_delete = on")
                database.executemany("delete from vectors where key = ?", zip(uuids))
        except sqlite3.Error:
            file.unlink()
