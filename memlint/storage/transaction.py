"""Changing several files as one: all or none, through a kill, a full disk or another writer."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from errno import EROFS
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from memlint.errors import OUTSIDE_THE_SANDBOX, MemlintError, Refused
from memlint.files import displace, read_file, temporary_beside, write_durably
from memlint.storage.conflicts import conflict_path
from memlint.storage.stand_in import stand_in

_WAIT_SECONDS = 120
_PREPARING, _COMMITTED = "write.preparing", "write.committed"


class Write(NamedTuple):
    location: Path
    old: bytes | None  # None: there must be no file
    new: bytes | None  # None: remove it


class _Step(NamedTuple):
    """A write, as the journal holds it: with digests for contents."""

    location: str
    old: str | None
    new: str | None
    staged: str  # the temporary file beside it


@contextmanager
def writing(state_folder: Path) -> Iterator[None]:
    """Hold the lock that makes this memlint the only writer. First finish any change that was cut short."""
    # A command in a sandbox can lock only the stand-in. Its journal could name any file, so it isn't run here.
    with locked(state_folder), locked(stand_in(state_folder) or state_folder):
        _finish(state_folder)
        yield


@contextmanager
def locked(state_folder: Path) -> Iterator[None]:
    try:
        state_folder.mkdir(parents=True, exist_ok=True)
        held = _lock(state_folder).acquire(_WAIT_SECONDS)
    except Timeout:
        raise MemlintError(f"another memlint has been writing here for {_WAIT_SECONDS} seconds. Try again.") from None
    except OSError as error:
        raise MemlintError(f"cannot write in {state_folder}: {error.strerror}.") from None
    with held:
        yield


def save_writes(state_folder: Path, writes: Sequence[Write]) -> None:
    """Make all the writes or none. Call it inside `writing`.

    New contents reach the disk before any file is replaced, and removals come last.
    """
    journal = state_folder / _PREPARING
    ordered = sorted(writes, key=lambda write: (write.new is None, write.old is not None))
    steps = [_Step(str(w.location), _digest(w.old), _digest(w.new), str(temporary_beside(w.location))) for w in ordered]
    location = journal
    try:
        write_durably(journal, json.dumps(steps).encode())
        for (location, old, new), step in zip(ordered, steps, strict=True):
            location.parent.mkdir(parents=True, exist_ok=True)
            # Also for a removal: it shows that the folder can be changed, while there is still a way back.
            write_durably(Path(step.staged), new or b"")
            if old is not None:
                shutil.copymode(location, step.staged)
        for location, old, _ in ordered:
            if read_file(location) != old:
                raise Refused(f"{location} changed while memlint was working. Nothing was written; run it again.")
        journal.replace(state_folder / _COMMITTED)
    except OSError as error:
        advice = f" {OUTSIDE_THE_SANDBOX}" if error.errno == EROFS else ""
        raise MemlintError(f"cannot write {location}: {error.strerror}. Nothing was changed.{advice}") from None
    finally:
        overtaken = _finish(state_folder)
    if overtaken:
        raise MemlintError(
            f"{overtaken[0]} was edited at the moment of writing. That edit stands, and memlint's version is kept "
            "beside it. `memlint curate` lists what is left to settle."
        )


def _finish(state_folder: Path) -> list[str]:
    """Carry out a committed journal, and clear away one that never got that far. Return the steps left undone."""
    undone: list[str] = []
    for name in (_PREPARING, _COMMITTED):
        journal = state_folder / name
        if (data := read_file(journal)) is None:
            continue
        for step in map(_Step._make, json.loads(data) if data.endswith(b"]]") else []):  # cut off, it staged nothing
            # Once a step has failed, a file that was to go may hold the only copy of its text.
            if name == _COMMITTED and (step.new or not undone) and not _carry_out(step):
                undone.append(step.location)
            with suppress(FileNotFoundError, NotADirectoryError):
                os.unlink(step.staged)
        journal.unlink()
    return undone


def _carry_out(step: _Step) -> bool:
    location, staged = Path(step.location), Path(step.staged)
    if _digest(read_file(location)) == step.new:
        return True
    if (new := read_file(staged)) is None:  # `git clean` took it after a kill, or the file was written and edited since
        return False
    act = partial(staged.replace, location) if step.new else location.unlink
    is_done = displace(location, lambda: _digest(read_file(location)) == step.old, act)
    if step.new and not is_done:
        copy = Path(conflict_path(location.as_posix(), new))
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_durably(copy, new)
    return is_done


@cache
def _lock(state_folder: Path) -> BaseFileLock:
    """Return the one lock of a folder, so that a writer can call another."""
    return FileLock(state_folder / "write.lock")


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
