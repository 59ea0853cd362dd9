"""The code by which a memory's claims are judged. With linked or personal memory it is in another repository."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TypeVar
from zlib import crc32

from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.memory.note_history import successor
from memlint.memory.truth.grades import Evidence, is_code, is_foreign
from memlint.memory.truth.reader import Reader
from memlint.memory.truth.source import Source
from memlint.notes.claims.claim import LISTED, Claim, Kind
from memlint.progress import with_progress
from memlint.storage.answers import Answers
from memlint.storage.layer import Layer
from memlint.storage.workers import in_parallel

T = TypeVar("T")
R = TypeVar("R")

_A_JOB = 400  # versions of files
_FILES_OF_A_FOLDER = 9  # that are asked where it went
_A_RUN = 30
_MOST_JOBS = 8


class Code:
    def __init__(self, layer: Layer, snapshot: Snapshot, stores: Sequence[str] = ()) -> None:
        """What lies in `stores`, given as prefixes, is no code."""
        self.layer = layer
        self.snapshot = snapshot
        self.head = layer.repository.head if layer.repository else None
        self.reader = Reader(snapshot, time.monotonic() + (layer.options.patience or math.inf))
        self.is_newer_than_notes = False  # whether its uncommitted changes are known to come after memory's
        self.evidence: dict[Claim, Evidence | None] = {}  # all that `present.py` has found
        self._stores = tuple(filter(None, stores))
        self._answers: dict[str, Answers] = {}
        self._order: dict[str, tuple[int, dict[str, int]]] = {}  # a commit's bit, and the later commits' bits

    @cached_property
    def pending(self) -> list[Change]:
        return self.snapshot.changes_since(self.head)

    @cached_property
    def has_any(self) -> bool:
        """Whether there is any code, and not only notes."""
        return any(map(self.includes, self.snapshot.files))

    def includes(self, path: str) -> bool:
        return is_code(path) and not self.is_memory(path) and self.layer.sees(path)

    def is_memory(self, path: str) -> bool:
        return path.startswith(self._stores)

    def answers(self, name: str) -> Answers:
        if name not in self._answers:
            variant = f"{crc32(ascii((self.layer.scope, self._stores)).encode()):08x}"
            self._answers[name] = Answers(self.layer.worktree_cache, name, variant)
        return self._answers[name]

    def is_an_edit(self, change: Change) -> bool:
        """Return whether a change rewrites or deletes a file of code."""
        return change.old not in ("", change.new) and self.includes(change.old_path)

    def divide(self, work: Callable[[Reader, Sequence[T]], list[R]], items: Sequence[T], doing: str) -> Iterator[R]:
        """Yield the results of some reading: on all cores, if there is much of it. Raises OutOfReach."""
        if (count := min(len(items) // _A_JOB // 2 * 2, _MOST_JOBS)) < 2:
            return iter(work(self.reader, items) if items else ())
        # Dealt out in runs, so that each job gets its share of the large files, and a file's versions stay together.
        runs = [items[start : start + _A_RUN] for start in range(0, len(items), _A_RUN)]
        jobs, options = [list(chain.from_iterable(runs[number::count])) for number in range(count)], self.layer.options
        portable = partial(work, self.reader._replace(snapshot=self.snapshot.contents_alone()))
        done = in_parallel(portable, jobs, len(jobs) if options.parallel else 1)
        return chain.from_iterable(with_progress(done, options.progress, doing, len(jobs)))

    def source(self, path: str, blob: str | None = None) -> Source | None:
        """Return one version of a file: by default, the present one."""
        blob = self.snapshot.files.get(path) if blob is None else blob
        return next(self.reader.read([(path, blob)])) if blob else None

    def listed(self, claim: Claim) -> list[str]:
        """Return the files and folders that a claim names."""
        label = label_of(claim)
        ending = claim.name.lstrip("/") if claim.kind in (Kind.PATH, Kind.LINE) else ""  # quick, among many namesakes
        namesakes = [path for path in self._by_stem.get(_stem(label), ()) if path.endswith(ending)]
        return [path for path in namesakes if label in labels(path) and names_path(claim, path)]

    def edits_since(self, path: str, commit: str) -> list[tuple[str, Change]]:
        """Return each change to a file after a commit, with its own commit, newest first."""
        self.learn_order([commit])
        bit, later = self._order[commit]
        uncommitted = [("", self._changes[path])] if path in self._changes else []
        return [*uncommitted, *(edit for edit in self.layer.history.changes_to(path) if later.get(edit[0], 0) & bit)]

    def version_at(self, path: str, commit: str) -> str:
        """Return the content id that a present file had in a commit, or "" if it was not there."""
        edits = self.edits_since(path, commit)
        return edits[-1][1].old if edits else self.snapshot.files[path]

    def source_at(self, path: str, commit: str) -> Source | None:
        return self.source(path, self.version_at(path, commit))

    def commits_since(self, commit: str) -> list[str]:
        """Return the commits that came after one, or beside it, newest first."""
        self.learn_order([commit])
        bit, later = self._order[commit]
        return [other for other, bits in later.items() if bits & bit]

    def learn_order(self, commits: Iterable[str]) -> None:
        """Find what came after each of some commits, in one walk through history."""
        if bits := {commit: 1 << number for number, commit in enumerate(set(commits).difference(self._order))}:
            found = self.layer.history.commits_not_behind({(commit,): bit for commit, bit in bits.items()})
            later = {commit: lacking for commit, _, lacking in found}
            self._order |= {commit: (bit, later) for commit, bit in bits.items()}

    def is_changed_in(self, commit: str, path: str) -> bool:
        return commit in dict(self.layer.history.changes_to(path)) if commit else path in self._changes

    def comes_and_goes(self, path: str) -> bool:
        """Return whether a file was deleted so often that it is a scratch file, and will be back."""
        return sum(not change.new for _, change in self.layer.history.changes_to(path)) > 2

    def successor(self, path: str) -> str | None:
        """Return what a renamed file or folder is called now, or None if it was deleted."""
        if moved := successor(self.layer.history, self.snapshot, self._changes, path):
            return moved
        freed = [c.old_path for c in self.pending if c.frees_path and c.old_path.startswith(f"{path}/")]
        inside = [*freed, *self.layer.history.removed_under(f"{path}/", _FILES_OF_A_FOLDER)][:_FILES_OF_A_FOLDER]
        followed = ((successor(self.layer.history, self.snapshot, self._changes, f), f[len(path) :]) for f in inside)
        homes = Counter(new.removesuffix(rest) for new, rest in followed if new and new.endswith(rest))
        return next((home for home, files in homes.most_common(1) if 2 * files > len(inside)), None)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of the files and folders that git ignores, though they are not on the disk."""
        either = (spelling for path in set(paths) for spelling in (path, f"{path}/"))
        return {path.rstrip("/") for path in self.layer.repository.ignored(either)} if self.layer.repository else set()

    @cached_property
    def _changes(self) -> dict[str, Change]:
        return {change.path: change for change in self.pending}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in (*self.snapshot.files, *sorted(self.snapshot.folders)):
            found[_stem(path)].append(path)
        return found


def labels(path: str) -> set[str]:
    """Return what a file or folder is called: with its suffixes, and without."""
    return {path.rpartition("/")[2], _stem(path)}


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def label_of(claim: Claim) -> str:
    return claim.name.rpartition("/")[2]


def names_path(claim: Claim, path: str) -> bool:
    """Return whether a claim means a path that has its label. A module, a script or a skill goes by its file's name."""
    if is_foreign(path) and not is_foreign(claim.name):
        return False
    if claim.kind == Kind.MODULE:
        return f"/{path}".endswith(f"/{claim.name}") or f"/{path.rpartition('.')[0]}".endswith(f"/{claim.name}")
    if claim.kind in (*LISTED, Kind.LINE, Kind.TEXT):
        return f"/{path}".endswith(f"/{claim.name.lstrip('/')}") or (claim.kind == Kind.TREE and path == claim.detail)
    return claim.kind == Kind.SYMBOL
