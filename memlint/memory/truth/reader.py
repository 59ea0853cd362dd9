"""Reading versions of the code, here or in a worker process."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.memory.truth.source import Source

# These hold a version alone, and are read as if they named its program.
_PINS = {".nvmrc": b"node ", ".node-version": b"node ", ".python-version": b"python ", ".ruby-version": b"ruby "}
_REPORT = b'<meta name="generator" content="memlint '
_LARGEST = 2**20  # bytes
_SAMPLE, _FEWEST_LINES = 20_000, 40  # bytes with fewer lines than this are a bundle's


class OutOfReach(Exception):
    """The code can't all be read: a partial clone lacks some of it, or a hook's time is up."""


class Reader(NamedTuple):
    snapshot: Snapshot
    deadline: float  # by `time.monotonic`

    def read(self, versions: Sequence[tuple[str, str]]) -> Iterator[Source | None]:
        """Yield each version, given as a path and a content id, or None if it is no source. Raises OutOfReach."""
        snapshot = self.snapshot
        for (path, blob), data in zip(versions, snapshot.read_versions(versions), strict=True):
            is_missing = data is None and blob and path not in snapshot.submodules and snapshot.is_partial
            if is_missing or time.monotonic() > self.deadline:
                raise OutOfReach
            yield (
                Source(path, _PINS.get(path.rpartition("/")[2], b"") + data)
                if data is not None and _is_written_by_hand(data)
                else None
            )

    def edits(self, changes: Sequence[Change]) -> Iterator[tuple[Source | None, Source | None]]:
        """Yield each changed file before and after; neither, if a side that exists is no source.

        Where a file's changes come together and newest first, each version is read once.
        """
        sides = (((change.path, change.new), (change.old_path, change.old)) for change in changes)
        runs = [(version, len(list(run))) for version, run in groupby(chain.from_iterable(sides))]
        once = self.read([version for version, _ in runs])
        sources = chain.from_iterable(map(repeat, once, (length for _, length in runs)))
        for new, old, change in zip(sources, sources, changes, strict=True):
            yield (old, new) if new or not change.new else (None, None)


def _is_written_by_hand(data: bytes) -> bool:
    is_a_bundle = len(data) > _SAMPLE and data.count(b"\n", 0, _SAMPLE) < _FEWEST_LINES
    is_a_report = _REPORT in data[:4000]  # which quotes the notes, and so would bear them all out
    return len(data) <= _LARGEST and b"\0" not in data[:1000] and not (is_a_bundle or is_a_report)
