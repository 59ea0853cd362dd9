"""Running jobs on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MAX_WORKERS = 8


def in_parallel(work: Callable[[T], R], jobs: Iterable[T], most: int) -> Iterator[R]:
    """Yield the results in order, from at most `most` processes. With fewer than two, work in this one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if (workers := min(cores, _MAX_WORKERS, most)) < 2:
        yield from map(work, jobs)
        return
    with _safe_imports():
        from concurrent.futures import ProcessPoolExecutor

        pool = ProcessPoolExecutor(workers, initializer=_start_worker)
        try:
            yield from pool.map(work, jobs)
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_imports() -> Iterator[None]:
    """Keep the current folder, which is the checked repository, off the import path of each Python that starts.

    Where workers aren't forked, each is a `python -c`, which would take the repository's `socket.py` for its own.
    """
    earlier = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ["PYTHONSAFEPATH"]


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with a parent that is killed."""
    import multiprocessing
    import signal
    import threading

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
