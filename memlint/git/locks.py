"""Git's lock files: taking the index's, and clearing those that a killed run left."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memlint.git.repository import GitError, Repository

_MARK = b"memlint sync\n"
_PATIENCE = 2.0  # seconds; git holds the lock of a ref, or of its config, for a moment only
_POLL = 0.05


@contextmanager
def index_locked(repository: Repository) -> Iterator[None]:
    """Keep other git commands from staging or committing. Only one run at a time may call this."""
    lock = repository.git_dir / "index.lock"
    give_up = time.monotonic() + _PATIENCE
    while True:
        try:
            descriptor = os.open(lock, os.O_WRONLY | getattr(os, "O_BINARY", 0) | os.O_CREAT | os.O_EXCL, 0o666)
            break
        except FileExistsError:
            if time.monotonic() > give_up:
                raise GitError(
                    f"another git command holds {lock}. Try again when it ends; if none is running, delete that file."
                ) from None
            time.sleep(_POLL)
    try:
        os.write(descriptor, _MARK)
        os.close(descriptor)
        yield
    finally:
        lock.unlink(missing_ok=True)


def clear_leftovers(repository: Repository, refs: Iterable[str], since: float) -> None:
    """Remove the locks of a killed run that began at `since`.

    An index lock without our mark may be in use, and stays.
    """
    with suppress(FileNotFoundError):
        if (lock := repository.git_dir / "index.lock").read_bytes() == _MARK:
            lock.unlink()
    shared = (repository.common_dir / name for name in (*refs, "config", "reftable/tables.list"))
    for file in (repository.git_dir / "HEAD", *shared):
        _clear_if_abandoned(Path(f"{file}.lock"), since)


def _clear_if_abandoned(lock: Path, since: float) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        if (made := lock.stat().st_mtime) >= since:
            time.sleep(min(_PATIENCE, max(0, made + _PATIENCE - time.time())))
            if lock.stat().st_mtime == made:
                lock.unlink()
