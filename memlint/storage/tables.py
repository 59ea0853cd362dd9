"""Deriving facts from files: each file is parsed once, on all cores, and only if the cache lacks it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from memlint.git.blobs import MAX_BYTES
from memlint.git.snapshot import Snapshot
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable
from memlint.storage.cache import Cache, Table
from memlint.storage.layout import FileRole

T = TypeVar("T")
Row = tuple[Any, ...]  # built-in types only
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and the total

_Rows = list[Row] | list[str]  # one for each extractor
_Results = list[tuple[str, _Rows]]

_CHUNK = 200
_CHUNK_BYTES = 500_000
_WORTH_A_POOL = 400
_MAX_WORKERS = 8


class File(NamedTuple):
    document: Document
    place: FileRole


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
    place: FileRole
    data: bytes
    earlier: list[Row | None]


class Tables:
    """The rows for one set of files. In place of a row, an unreadable file has the reason."""

    def __init__(
        self,
        snapshot: Snapshot,
        cache: Cache,
        places: Mapping[str, FileRole],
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
        for chunk in _run(extractors, (job(path, data) for path, data in contents if data is not None), len(paths)):
            results.update((self.keys[path], rows) for path, rows in chunk)
            if self._progress:
                self._progress("Reading notes", len(results), len(paths))
        if self._progress:  # a partial clone may lack some
            self._progress("Reading notes", len(paths), len(paths))
        return results


def _gaps(column: list[Any]) -> Iterator[int]:
    return (place for place, entry in enumerate(column) if entry is None)


def open_document(path: str, data: bytes) -> Document:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is larger than {MAX_BYTES // 2**20} MiB")
    return Document(path, data)


def _run(extractors: Sequence[Extractor], jobs: Iterator[_Job], count: int) -> Iterator[_Results]:
    chunks = _chunks(jobs)
    workers = min(_cores(), _MAX_WORKERS, count // _CHUNK) if count >= _WORTH_A_POOL else 1
    if workers == 1:
        yield from (_extract(extractors, chunk) for chunk in chunks)
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    try:
        yield from pool.map(partial(_extract, extractors), chunks)
    finally:
        pool.shutdown(cancel_futures=True)


def _chunks(jobs: Iterator[_Job]) -> Iterator[list[_Job]]:
    """Small enough that all their parsed files fit in memory at once."""
    chunk, size = [], 0
    for job in jobs:
        chunk.append(job)
        size += len(job.data)
        if len(chunk) == _CHUNK or size > _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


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
    """Step by step, and not file by file: running one piece of code many times is a quarter faster."""
    failures: dict[str, str] = {}

    def attempt(step: Callable[[_Job], T]) -> dict[str, T]:
        done = {}
        for job in jobs:
            try:
                if job.path not in failures:
                    done[job.path] = step(job)
            except Unreadable as error:
                failures[job.path] = str(error)
        return done

    files = attempt(lambda job: File(open_document(job.path, job.data), job.place))
    # A file past a limit is unreadable in every table alike.
    attempt(lambda job: files[job.path].document.header)
    attempt(lambda job: files[job.path].document.markdown)
    columns = [attempt(partial(_extract_one, extractor, number, files)) for number, extractor in enumerate(extractors)]
    return [
        (path, [failures[path]] * len(columns) if path in failures else [column[path] for column in columns])
        for path, *_ in jobs
    ]


def _extract_one(extractor: Extractor, number: int, files: dict[str, File], job: _Job) -> Row:
    earlier = job.earlier[number] if number < len(job.earlier) else None
    return extractor.extract(files[job.path], earlier if type(earlier) is tuple else None)
