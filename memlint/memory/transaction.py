"""Changing several files as one: all or none, through a kill, a full disk or another writer."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from memlint.errors import MemlintError, Refused

_WAIT_SECONDS = 120
_PREPARING, _COMMITTED = "write.preparing", "write.committed"


class Write(NamedTuple):
    location: Path
    old: bytes | None  # None: there must be no file
    new: bytes | None  # None: remove it


@contextmanager
def writing(state_folder: Path) -> Iterator[None]:
    """Be memlint's only writer here, from reading to writing. First finishes a change that was cut short."""
    try:
        state_folder.mkdir(parents=True, exist_ok=True)
        held = _lock(state_folder).acquire(_WAIT_SECONDS)
    except Timeout:
        raise MemlintError(f"another memlint has been writing here for {_WAIT_SECONDS} seconds. Try again.") from None
    except OSError as error:
        raise MemlintError(f"cannot write in {state_folder}: {error.strerror}.") from None
    with held:
        _finish(state_folder)
        yield


def commit(state_folder: Path, writes: Sequence[Write]) -> None:
    """Call inside `writing`. New contents reach the disk before any file is replaced, and removals come last."""
    journal = state_folder / _PREPARING
    ordered = sorted(writes, key=lambda write: (write.new is None, write.old is not None))
    steps = [(str(w.location), _digest(w.old), None if w.new is None else str(_beside(w.location))) for w in ordered]
    try:
        _write_durably(journal, json.dumps(steps).encode())
        for write, (_, _, staged) in zip(ordered, steps, strict=True):
            if staged and write.new is not None:
                write.location.parent.mkdir(parents=True, exist_ok=True)
                _write_durably(Path(staged), write.new)
                if write.old is not None:
                    shutil.copymode(write.location, staged)
        for write in ordered:
            if read_file(write.location) != write.old:
                raise Refused(f"{write.location} changed while memlint was working. Nothing was written; run it again.")
        journal.replace(state_folder / _COMMITTED)
    except OSError as error:
        raise MemlintError(
            f"cannot write {error.filename or 'a file'}: {error.strerror}. Nothing was changed."
        ) from None
    finally:
        _finish(state_folder)


def read_file(location: Path) -> bytes | None:
    try:
        return location.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def replace_file(location: Path, data: bytes | None) -> None:
    """Write or (with None) remove one file in a single step, keeping its mode."""
    if data is None:
        location.unlink(missing_ok=True)
    elif read_file(location) != data:
        location.parent.mkdir(parents=True, exist_ok=True)
        staged = _beside(location)
        try:
            _write_durably(staged, data)
            if location.exists():
                shutil.copymode(location, staged)
            staged.replace(location)
        finally:
            staged.unlink(missing_ok=True)


def _finish(state_folder: Path) -> None:
    """Carry out a committed journal, and clear away one that never got that far."""
    for name in (_PREPARING, _COMMITTED):
        journal = state_folder / name
        if (data := read_file(journal)) is None:
            continue
        steps = json.loads(data) if data.endswith(b"]]") else []  # cut off, it staged nothing yet
        overtaken = False
        for location, old, staged in steps:
            if staged and not os.path.exists(staged):
                continue
            if name == _PREPARING:
                if staged:
                    os.unlink(staged)
            elif _digest(read_file(Path(location))) != old:
                # Someone edited the file after the kill. Keep both versions, and remove nothing more.
                if staged:
                    overtaken = True
                    os.replace(staged, Path(location).with_suffix(f".conflict-{uuid.uuid4().hex[:7]}.md"))
            elif staged:
                os.replace(staged, location)
            elif not overtaken:
                with suppress(FileNotFoundError):
                    os.unlink(location)
        journal.unlink()


@cache
def _lock(state_folder: Path) -> BaseFileLock:
    """One object for each folder, so that a writer can call another."""
    return FileLock(state_folder / "write.lock")


def _beside(location: Path) -> Path:
    return location.with_name(f".memlint-{uuid.uuid4().hex[:12]}.tmp")


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _write_durably(location: Path, data: bytes) -> None:
    with location.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
