"""Deriving facts from files: each file is parsed once, on all cores, and only if the cache lacks it."""

from collections.abc import Callable, Collection, ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from functools import cache, cached_property, partial
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

from memlint.git.repository import split_z
from memlint.git.snapshot import Snapshot
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable
from memlint.progress import timed, with_progress
from memlint.storage.cache import Table, digest
from memlint.storage.layer import Layer
from memlint.storage.layout import FileRole, runs_by_place

T = TypeVar("T")
R = TypeVar("R", bound=tuple[object, ...])
Row = tuple[Any, ...]  # built-in types only

_Rows = list[Row] | list[str]  # one for each extractor
_Results = list[tuple[str, _Rows]]

_A_FEW = 100  # rows, which are quicker to look up than a table is to load
_CHUNK = 200
_CHUNK_BYTES = 500_000


class File(NamedTuple):
    document: Document
    place: FileRole


class Extractor(NamedTuple):
    """Turns a file into a row that can be cached. `extract` must be picklable."""

    name: str
    extract: Callable[[File, Row | None], Row]
    variant: str = ""  # whatever the rows depend on besides a file's path, place and content
    builds_on_earlier: bool = False  # `extract` gets the row of the file's committed version, if that is cached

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
        self._layer = layer
        self._snapshot = snapshot
        self._places = places
        self._committed = committed
        self._options = layer.options
        self._has_missing_blobs = self._listing_is_saved = False
        self._changed_since = cache(self._compare_with)
        self._columns: dict[tuple[str, str], list[Any]] = {}
        self._records: dict[object, dict[str, Any]] = {}

    def key(self, path: str, content_id: str | None = None) -> str:
        """Return what a file's rows are kept under: those of its present version, or of another."""
        return f"{content_id or self._snapshot.files[path]}{_tag(self._places[path])}{path}"

    @cached_property
    def keys(self) -> list[str]:
        """The key of each file, in order."""
        files, places = self._snapshot.files, self._places
        tags = chain.from_iterable(repeat(_tag(place), len(paths)) for place, paths in self._runs)
        return list(map("".join, zip(map(files.__getitem__, places), tags, places, strict=True)))

    @cached_property
    def id(self) -> str:
        """Stands for all the files, with their contents, roles and stores."""
        files, places = self._snapshot.files, self._places
        runs = (f"{place!a}{len(paths)}" for place, paths in self._runs)
        return digest("\0".join([*places, *map(files.__getitem__, places), *runs]))

    @cached_property
    def _runs(self) -> list[tuple[FileRole, list[str]]]:
        return runs_by_place(self._places)

    def remember(self, name: str, compute: Callable[[], T], variant: object = "") -> T:
        """Return a value of built-in types that follows from all the files, and spares loading their rows."""
        name, key = f"{name} {self._layer.view_id}", f"{self.id} {variant!a}"
        value: T | None = self._layer.worktree_cache.get(name, key)
        if value is None:
            value = compute()
            if not self._has_missing_blobs:  # what the clone lacks may yet be fetched
                self._layer.worktree_cache.put(name, key, value)
        return value

    def remember_each(
        self, name: str, compute: Callable[[Collection[str]], dict[str, T]], variant: object = ""
    ) -> dict[str, T]:
        """Return a value for each file that has one, by path. `compute` gets only the files that have changed."""

        def update() -> dict[str, T]:
            key, earlier = self._layer.worktree_cache.latest(f"{name} {self._layer.view_id}")
            state, _, its_variant = key.partition(" ")
            changed = self._changed_since(state) if its_variant == ascii(variant) else None
            if changed is None:
                found = compute(self._places)
            else:
                found = {path: value for path, value in earlier.items() if path not in changed}
                found |= compute(sorted(changed & self._places.keys()))
            self._keep_listing()
            return dict(sorted(found.items()))

        return self.remember(name, update, variant)

    def _compare_with(self, state: str) -> set[str] | None:
        """Return the paths that differ from the files of an earlier `id`, or None if those are forgotten."""
        listing = self._layer.worktree_cache.get(f"listing {self._layer.view_id}", state)
        return None if listing is None else set(map(path_of, set(self.keys).symmetric_difference(split_z(listing))))

    def _keep_listing(self) -> None:
        if self._layer.worktree_cache.folder and not self._listing_is_saved:
            self._layer.worktree_cache.put(f"listing {self._layer.view_id}", self.id, "\0".join([*self.keys, ""]))
            self._listing_is_saved = True

    def rows_of(self, paths: Collection[str], extractor: Extractor, along: Sequence[Extractor] = ()) -> dict[str, Any]:
        """Return, for each of some files: its row, why it is unreadable, or None if the clone lacks it.

        The tables `along` gain the rows of the files that have to be parsed.
        """
        rows = dict(zip(paths, self._look_up(extractor, list(map(self.key, paths))), strict=True))
        results = self._fill([extractor, *along], [path for path, row in rows.items() if row is None])
        return rows | {path: own[0] for path, own in results.items()}

    def rows(self, extractor: Extractor) -> dict[str, Any]:
        """Return the extractor's row for each file that can be read, by path."""
        paths: Iterable[str] = self._places
        rows = self._column(extractor)
        if set(map(type, rows)) - {tuple}:
            paths = [path for path, row in zip(paths, rows, strict=True) if type(row) is tuple]
            rows = [row for row in rows if type(row) is tuple]
        return dict(zip(paths, rows, strict=True))

    def records(self, extractor: Extractor, kind: type[R]) -> dict[str, R]:
        """Return the `rows` as named tuples."""
        if (extractor.table, kind) not in self._records:
            rows = self.rows(extractor)
            made = map(tuple.__new__, repeat(kind), rows.values())  # `_make`, at C speed
            self._records[extractor.table, kind] = dict(zip(rows, made, strict=True))
        return self._records[extractor.table, kind]

    def cached_row(self, extractor: Extractor, path: str) -> Row | None:
        """Return one file's row if the cache has it, without loading the others."""
        row = self._table(extractor).get(self.key(path))
        return row if type(row) is tuple else None

    def _fill(self, extractors: list[Extractor], paths: list[str]) -> dict[str, _Rows]:
        """Parse some files, and add their rows to each extractor's table."""
        if not paths:
            return {}
        results = self._extract(extractors, paths)
        self._has_missing_blobs |= len(results) < len(paths)
        keys = list(map(self.key, results))
        for extractor, rows in zip(extractors, zip(*results.values(), strict=True), strict=False):
            self._table(extractor).add(dict(zip(keys, rows, strict=True)), self.keys)
        return results

    def _table(self, extractor: Extractor) -> Table:
        return self._layer.cache.table(*extractor.table)

    def _look_up(self, extractor: Extractor, keys: list[str]) -> list[Any]:
        table = self._table(extractor)
        return list(map(table.rows.get if len(keys) > _A_FEW else table.get, keys))

    def _column(self, extractor: Extractor) -> list[Any]:
        """Return the values of `rows_of` for all the files."""
        if extractor.table not in self._columns:
            column = self._look_up(extractor, self.keys)
            self._columns[extractor.table] = (
                list(self.rows_of(self._places, extractor).values()) if None in column else column
            )
        return self._columns[extractor.table]

    def _extract(self, extractors: list[Extractor], paths: list[str]) -> dict[str, _Rows]:
        from memlint.storage.workers import in_parallel

        committed = self._committed() if any(extractor.builds_on_earlier for extractor in extractors) else {}

        def job(path: str, data: bytes) -> _Job:
            key = self.key(path, committed[path]) if committed.get(path) else ""
            earlier = [self._table(each).get(key) if key and each.builds_on_earlier else None for each in extractors]
            return _Job(path, self._places[path], data, earlier)

        contents = zip(paths, self._snapshot.read_many(paths), strict=True)
        jobs = _chunks(job(path, data) for path, data in contents if data is not None)
        workers = len(paths) // _CHUNK if self._options.parallel else 1
        with timed(f"parse {len(paths)} files"):
            parsed = chain.from_iterable(in_parallel(partial(_extract, extractors), jobs, workers))
            return dict(with_progress(parsed, self._options.progress, "Reading notes", len(paths)))


class Column(Mapping[str, R]):
    """One extractor's records by path. A few are looked up alone, and asking for more loads them all."""

    def __init__(self, tables: Tables, extractor: Extractor, kind: type[R], paths: Collection[str]) -> None:
        """`paths` are the files that can be read."""
        self._tables = tables
        self._extractor = extractor
        self._kind = kind
        self._paths = paths
        self._loaded: dict[str, R] = {}

    def __getitem__(self, path: str) -> R:
        try:
            return self._loaded[path]
        except KeyError:
            if path not in self._paths:
                raise
        if len(self._loaded) < _A_FEW and (row := self._tables.cached_row(self._extractor, path)):
            return self._loaded.setdefault(path, tuple.__new__(self._kind, row))
        return self.whole[path]

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def items(self) -> ItemsView[str, R]:
        return self.whole.items()

    def values(self) -> ValuesView[R]:
        return self.whole.values()

    def among(self, paths: Collection[str]) -> Mapping[str, R]:
        """Return the mapping in which some paths are quickest to look up."""
        return self.whole if len(paths) > _A_FEW else self

    @cached_property
    def whole(self) -> dict[str, R]:
        self._loaded = self._tables.records(self._extractor, self._kind)
        return self._loaded


def path_of(key: str) -> str:
    """Return the file that one of `Tables.keys` stands for."""
    return key.split(" ", 3)[3]


@cache
def _tag(place: FileRole) -> str:
    return f" {place.role} {place.store and place.store.profile} "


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
    earlier = job.earlier[number]
    return extractor.extract(files[job.path], earlier if type(earlier) is tuple else None)
