"""Telling without git whether any markdown has changed in some folders, since a hook asks after every command."""

import marshal
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memlint.files import NEVER_WALKED, read_file, replace_file
from memlint.notes.limits import MARKDOWN

_CLOCK_TICK = 20_000_000  # nanoseconds by which a file's times may lag
_SIGNS_OF_CHANGE = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")


class _Stamp(NamedTuple):
    stamp: int
    settled_at: int  # whatever was read after this moment is at least as new


class FileStamps:
    """How the markdown in some folders and files stands. Each is looked at once."""

    def __init__(self) -> None:
        self._walk = cache(_walk)
        self._at = cache(self._look_at)

    def files(self, place: str) -> list[str]:
        """Return the markdown files in a folder and below it, or a file itself."""
        return self._walk(place)[0]

    def stamp(self, places: Iterable[str]) -> int:
        """Return a number that changes whenever one of the files does."""
        return sum(self._at(place).stamp for place in places)

    def stamp_as_read(self, places: list[str], read_at: int) -> int | None:
        """Return the `stamp` of what was read at some moment, or None if a file may have changed since."""
        return self.stamp(places) if all(self._at(place).settled_at < read_at for place in places) else None

    def _look_at(self, place: str) -> _Stamp:
        files, folders = map(_signs, self._walk(place))
        # A removal shows in the time of the folder that is left.
        last_change = max(map(itemgetter(0), files + folders or _signs(Path(place).parents)[:1]))
        names = crc32(os.fsencode("\0".join(sorted(self._walk(place)[1]))))  # a folder's move touches no file
        return _Stamp(sum(map(hash, files)) + names, min(last_change + _CLOCK_TICK, time.time_ns()))


class Watch:
    """Some folders and files, and how they stood when they were last looked at."""

    def __init__(self, file: Path, stamps: FileStamps) -> None:
        self._file = file
        self._stamps = stamps

    @cached_property
    def has_changed(self) -> bool:
        with suppress(EOFError, TypeError, ValueError):
            places, seen = marshal.loads(read_file(self._file) or b"")
            return bool(seen != self._stamps.stamp(places))
        return True

    def save(self, places: list[str], read_at: int) -> None:
        """Remember that all was looked at, and what to watch from now on."""
        replace_file(self._file, marshal.dumps((places, self._stamps.stamp_as_read(places, read_at))))


def stamp_of(files: Iterable[str]) -> int:
    """Return a number that changes whenever one of the files does."""
    return sum(map(hash, _signs(files)))


def _walk(place: str) -> tuple[list[str], list[str]]:
    """Return the markdown files and the folders."""
    files, folders = list[str](), [place]
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders += [] if entry.name in NEVER_WALKED else [entry.path]
                    elif entry.name.endswith(MARKDOWN):
                        files.append(entry.path)
        except NotADirectoryError:
            files.append(folder)
        except OSError:
            continue
    return files, folders


def _signs(paths: Iterable[str | Path]) -> list[tuple[int, ...]]:
    found, rest = list[tuple[int, ...]](), iter(paths)
    while True:
        with suppress(OSError):  # `extend` keeps what it had, and the rest goes on after the file that is gone
            found.extend(map(_SIGNS_OF_CHANGE, map(os.lstat, rest)))
            return found
