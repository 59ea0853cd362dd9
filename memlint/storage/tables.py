"""Deriving facts from files: each file is parsed once, on all cores, and only if the cache lacks it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from memlint.git.snapshot import Snapshot
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable
from memlint.progress import timed, with_progress
from memlint.storage.cache import Table
from memlint.storage.layer import Layer
from memlint.storage.layout import FileRole

T = TypeVar("T")
Row = tuple[Any, ...]  # built-in types only

_Rows = list[Row] | list[str]  # one for each extractor
_Results = list[tuple[str, _Rows]]

_CHUNK = 200
_CHUNK_BYTES = 500_000


class File(NamedTuple):
    document: Document
    place: FileRole


class Extractor(NamedTuple):
    """Turns a file into a row that can be cached.

    `extract` also gets the row of the file's committed version, if that is cached. It must be picklable.
    """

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
        layer: Layer,
        snapshot: Snapshot,
        places: Mapping[str, FileRole],
        committed: Callable[[], Mapping[str, str]] = dict,
    ) -> None:
        self._snapshot = snapshot
        self._cache = layer.cache
        self._places = places
        self._committed = committed
        self._options = layer.options
        self._tags = {place: f" {place.role} {place.store and place.store.profile} " for place in set(places.values())}
        ids, tags = map(snapshot.files.__getitem__, places), map(self._tags.__getitem__, places.values())
        self.keys = dict(zip(places, map("".join, zip(ids, tags, places, strict=True)), strict=True))
        self._columns: dict[tuple[str, str], list[Any]] = {}

    def rows(self, extractor: Extractor, make: Callable[[Row], Any] | None = None) -> dict[str, Any]:
        """Return the extractor's row for each file that can be read, by path."""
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
        if missing := sorted({at for column in columns for at in _gaps(column)}):
            results = self._extract([*extractors, *along], loaded, [paths[at] for at in missing])
            for number, table in enumerate(tables):
                table.add({key: rows[number] for key, rows in results.items()}, self.keys.values())
            for table, column in zip(loaded, columns, strict=True):
                for at in missing:
                    column[at] = table.rows.get(self.keys[paths[at]])
        self._columns |= {e.table: column for e, column in zip(extractors, columns, strict=True)}

    def _column(self, extractor: Extractor) -> list[Any]:
        """Return, for each file in order: its row, why it is unreadable, or None if the clone lacks it."""
        if extractor.table not in self._columns:
            self.prepare([extractor])
        return self._columns[extractor.table]

    def _extract(self, extractors: list[Extractor], loaded: list[Table], paths: list[str]) -> dict[str, _Rows]:
        from memlint.storage.workers import in_parallel

        committed = self._committed() if any(table.rows for table in loaded) else {}

        def job(path: str, data: bytes) -> _Job:
            place = self._places[path]
            key = f"{committed.get(path)}{self._tags[place]}{path}"
            return _Job(path, place, data, [table.rows.get(key) for table in loaded])

        contents = zip(paths, self._snapshot.read_many(paths), strict=True)
        jobs = _chunks(job(path, data) for path, data in contents if data is not None)
        workers = len(paths) // _CHUNK if self._options.parallel else 1
        with timed(f"parse {len(paths)} files"):
            parsed = chain.from_iterable(in_parallel(partial(_extract, extractors), jobs, workers))
            shown = with_progress(parsed, self._options.progress, "Reading notes", len(paths))
            return {self.keys[path]: rows for path, rows in shown}


def _gaps(column: list[Any]) -> Iterator[int]:
    return (at for at, entry in enumerate(column) if entry is None)


def _chunks(jobs: Iterator[_Job]) -> Iterator[list[_Job]]:
    """Yield lists of jobs that are small enough for all their parsed files to fit in memory at once."""
    chunk, size = [], 0
    for job in jobs:
        chunk.append(job)
        size += len(job.data)
        if len(chunk) == _CHUNK or size > _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _extract(extractors: Sequence[Extractor], jobs: list[_Job]) -> _Results:
    """Run the extractors on some files: step by step, and not file by file, which is a quarter faster."""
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

    files = attempt(lambda job: File(Document(job.path, job.data), job.place))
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
