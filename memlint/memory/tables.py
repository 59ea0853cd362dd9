"""Deriving facts from files: each file is parsed once, on all cores, and only if the cache lacks it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from memlint.git.blobs import MAX_BYTES
from memlint.git.snapshot import Snapshot
from memlint.memory.cache import Cache, Table
from memlint.memory.layout import Place
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable

Row = tuple[Any, ...]  # built-in types only
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and the total

_Rows = list[Row] | list[str]  # one for each extractor
_Results = list[tuple[str, _Rows]]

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

    @property
    def table(self) -> tuple[str, str]:
        """Named after its module too, so that two packages can't read each other's rows by accident."""
        return f"{getattr(self.extract, 'func', self.extract).__module__} {self.name}", self.variant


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
        self._tags = {place: f" {place.role} {place.store and place.store.profile} " for place in set(places.values())}
        ids, tags = map(snapshot.files.__getitem__, places), map(self._tags.__getitem__, places.values())
        self.keys = dict(zip(places, map("".join, zip(ids, tags, places, strict=True)), strict=True))
        self._columns: dict[tuple[str, str], list[Any]] = {}

    def rows(self, extractor: Extractor, make: Callable[[Row], Any] | None = None) -> dict[str, Any]:
        """By path, for the files that can be read."""
        paths: Iterable[str] = self.keys
        rows = self._column(extractor)
        if set(map(type, rows)) - {tuple}:
            paths = [path for path, row in zip(paths, rows, strict=True) if type(row) is tuple]
            rows = [row for row in rows if type(row) is tuple]
        return dict(zip(paths, map(make, rows) if make else rows, strict=True))

    def unreadable(self, extractor: Extractor) -> dict[str, str]:
        return {path: why for path, why in zip(self.keys, self._column(extractor), strict=True) if type(why) is str}

    def prepare(self, extractors: Sequence[Extractor], along: Sequence[Extractor] = ()) -> None:
        """Fill several tables from one parse. Those `along` gain the same files' rows, without being loaded."""
        tables = [self._cache.table(*extractor.table) for extractor in (*extractors, *along)]
        loaded, paths = tables[: len(extractors)], list(self.keys)
        columns = [list(map(table.rows.get, self.keys.values())) for table in loaded]
        if missing := sorted({place for column in columns for place in _gaps(column)}):
            results = self._extract([*extractors, *along], loaded, [paths[place] for place in missing])
            for number, table in enumerate(tables):
                table.add({key: rows[number] for key, rows in results.items()}, self.keys.values())
            for table, column in zip(loaded, columns, strict=True):
                for place in missing:
                    column[place] = table.rows.get(self.keys[paths[place]])
        self._columns |= {e.table: column for e, column in zip(extractors, columns, strict=True)}

    def _column(self, extractor: Extractor) -> list[Any]:
        """An entry for each file, in order: its row, why it is unreadable, or None if the clone lacks it."""
        if extractor.table not in self._columns:
            self.prepare([extractor])
        return self._columns[extractor.table]

    def _extract(self, extractors: list[Extractor], loaded: list[Table], paths: list[str]) -> dict[str, _Rows]:
        committed = self._committed() if any(table.rows for table in loaded) else {}

        def job(path: str, data: bytes) -> _Job:
            place = self._places[path]
            key = f"{committed.get(path)}{self._tags[place]}{path}"
            return _Job(path, place, data, [table.rows.get(key) for table in loaded])

        contents = zip(paths, self._snapshot.read_many(paths), strict=True)
        results: dict[str, _Rows] = {}
        done = 0
        for chunk in _run(extractors, (job(path, data) for path, data in contents if data is not None), len(paths)):
            results.update((self.keys[path], rows) for path, rows in chunk)
            done += _CHUNK
            if self._progress:
                self._progress("Reading notes", done, len(paths))
        return results


def _gaps(column: list[Any]) -> Iterator[int]:
    return (place for place, entry in enumerate(column) if entry is None)


def open_document(path: str, data: bytes) -> Document:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is larger than {MAX_BYTES // 2**20} MiB")
    return Document(path, data)


def _run(extractors: Sequence[Extractor], jobs: Iterator[_Job], count: int) -> Iterator[_Results]:
    chunks = iter(lambda: list(islice(jobs, _CHUNK)), [])
    workers = min(_cores(), _MAX_WORKERS, count // _CHUNK) if count >= _WORTH_A_POOL else 1
    if workers == 1:
        yield from (_extract(extractors, chunk) for chunk in chunks)
        return
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial

    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    try:
        yield from pool.map(partial(_extract, extractors), chunks)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that is killed."""
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _extract(extractors: Sequence[Extractor], jobs: list[_Job]) -> _Results:
    results: _Results = []
    for path, place, data, earlier in jobs:
        try:
            file = File(open_document(path, data), place)
            file.document.markdown  # noqa: B018 - a file past a limit is unreadable in every table alike
            rows = zip_longest(extractors, earlier)
            results.append((path, [e.extract(file, row if type(row) is tuple else None) for e, row in rows]))
        except Unreadable as error:
            results.append((path, [str(error)] * len(extractors)))
    return results
