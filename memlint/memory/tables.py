"""Deriving facts from files: each file is parsed once, on all cores, and only if the cache lacks it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from memlint.git.blobs import MAX_BYTES
from memlint.git.snapshot import Snapshot
from memlint.memory.cache import Cache
from memlint.memory.layout import Place
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable

Row = tuple[Any, ...]  # built-in types only
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and the total

_CHUNK = 200
_WORTH_A_POOL = 400
_MAX_WORKERS = 8


class File(NamedTuple):
    document: Document
    place: Place


class Extractor(NamedTuple):
    """`extract` also gets the row of the file's committed version, if cached. It must be picklable."""

    name: str
    extract: Callable[[File, Row | None], Row]
    variant: str = ""  # whatever the rows depend on besides a file's path, place and content


class _Job(NamedTuple):
    path: str
    place: Place
    data: bytes
    earlier: list[Row | None]


class Tables:
    """The rows for one set of files. In place of a row, an unreadable file has the reason."""

    def __init__(
        self,
        snapshot: Snapshot,
        cache: Cache,
        places: Mapping[str, Place],
        committed: Callable[[], Mapping[str, str]] = dict,
        progress: Progress | None = None,
    ) -> None:
        self._snapshot = snapshot
        self._cache = cache
        self._places = places
        self._committed = committed
        self._progress = progress
        self._tags = {place: f"{place.role} {place.store and place.store.profile}" for place in set(places.values())}
        self.keys = {path: self._key(path, snapshot.files[path]) for path in places}

    def rows(self, extractor: Extractor) -> dict[str, Row]:
        return {path: row for path, row in self._entries(extractor).items() if type(row) is tuple}

    def unreadable(self, extractor: Extractor) -> dict[str, str]:
        return {path: reason for path, reason in self._entries(extractor).items() if type(reason) is str}

    def prepare(self, extractors: Sequence[Extractor]) -> None:
        """Fill several tables from one parse."""
        tables = [self._cache.table(extractor.name, extractor.variant) for extractor in extractors]
        in_use = set(self.keys.values())
        missing = set[str]().union(*(in_use.difference(table.rows) for table in tables))
        if not missing:
            return
        paths = [path for path, key in self.keys.items() if key in missing]
        committed = self._committed() if any(table.rows for table in tables) else {}
        jobs = (
            _Job(
                path,
                self._places[path],
                data,
                [table.rows.get(self._key(path, committed.get(path))) for table in tables],
            )
            for path, data in zip(paths, self._snapshot.read_many(paths), strict=True)
            if data is not None
        )
        results: dict[str, list[Row] | list[str]] = {}
        for chunk in _run(extractors, jobs, len(paths)):
            results.update((self.keys[path], rows) for path, rows in chunk)
            if self._progress:
                self._progress("Reading notes", len(results), len(paths))
        for column, table in enumerate(tables):
            table.add({key: rows[column] for key, rows in results.items() if key not in table.rows}, in_use)

    def _entries(self, extractor: Extractor) -> dict[str, Any]:
        rows = self._cache.table(extractor.name, extractor.variant).rows
        entries = list(map(rows.get, self.keys.values()))
        if None in entries:
            self.prepare([extractor])
            entries = list(map(rows.get, self.keys.values()))
        return dict(zip(self.keys, entries, strict=True))

    def _key(self, path: str, blob: str | None) -> str:
        return f"{blob} {self._tags[self._places[path]]} {path}"


def open_document(path: str, data: bytes) -> Document:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is larger than {MAX_BYTES // 2**20} MiB")
    return Document(path, data)


_Results = list[tuple[str, list[Row] | list[str]]]


def _run(extractors: Sequence[Extractor], jobs: Iterator[_Job], count: int) -> Iterator[_Results]:
    chunks = iter(lambda: list(islice(jobs, _CHUNK)), [])
    workers = min(_cores(), _MAX_WORKERS, count // _CHUNK) if count >= _WORTH_A_POOL else 1
    if workers == 1:
        yield from (_extract(extractors, chunk) for chunk in chunks)
        return
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial

    # Ctrl-C is the parent's to handle.
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(partial(_extract, extractors), chunks)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _extract(extractors: Sequence[Extractor], jobs: list[_Job]) -> _Results:
    results: _Results = []
    for path, place, data, earlier in jobs:
        try:
            file = File(open_document(path, data), place)
            file.document.markdown  # noqa: B018 - a file past a limit is unreadable in every table alike
            rows = zip(extractors, earlier, strict=True)
            results.append((path, [e.extract(file, row if type(row) is tuple else None) for e, row in rows]))
        except Unreadable as error:
            results.append((path, [str(error)] * len(extractors)))
    return results
