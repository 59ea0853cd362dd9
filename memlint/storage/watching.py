"""Telling without git whether any markdown has changed in some folders, since a hook asks after every command."""

import marshal
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from memlint.files import read_file, replace_file
from memlint.storage.layout import is_markdown

_NOT_WALKED = ("node_modules", "__pycache__", ".git", ".venv")


class Watch:
    """Some folders and files, and how they stood when they were last looked at."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._places: list[str] = []
        self._seen: int | None = None
        with suppress(EOFError, TypeError, ValueError):
            self._places, self._seen = marshal.loads(read_file(file) or b"")
        self._now = stamp_under(self._places)  # before anything is read, so that a later change is noticed next time

    @property
    def has_changed(self) -> bool:
        return self._now != self._seen

    def save(self, places: list[str]) -> None:
        """Remember that all was looked at, and what to watch from now on."""
        replace_file(self._file, marshal.dumps((places, self._now if places == self._places else None)))


def markdown_under(place: str) -> Iterator[str]:
    """Yield the markdown files in a folder and below it, or a file itself."""
    try:
        with os.scandir(place) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    yield from markdown_under(entry.path) if entry.name not in _NOT_WALKED else ()
                elif is_markdown(entry.name):
                    yield entry.path
    except NotADirectoryError:
        yield place
    except OSError:
        return


def stamp_under(places: list[str]) -> int:
    """Return the stamp of some files, and of the markdown in some folders."""
    return stamp_of(file for place in places for file in markdown_under(place))


def stamp_of(files: Iterable[str]) -> int:
    """Return a number that changes whenever one of the files does."""
    stamp = 0
    for file in files:
        try:
            status = os.lstat(file)
        except OSError:
            continue
        stamp += hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return stamp
