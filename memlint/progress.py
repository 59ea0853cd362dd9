"""Telling how a job is going: its progress and, under `MEMLINT_DEBUG=1`, each git command and phase with its time."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from logging import Logger
T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and the total


def with_progress(items: Iterable[T], progress: Progress | None, what: str, total: int) -> Iterator[T]:
    """Yield the items, and report about a hundred times on the way."""
    for done, item in enumerate(items):
        if progress and done % (total // 100 + 1) == 0:
            progress(what, done, total)
        yield item
    if progress:
        progress(what, total, total)


@contextmanager
def timed(what: str) -> Iterator[None]:
    """Log how long the block takes."""
    started = time.monotonic()
    try:
        yield
    finally:
        log_time(what, started)


def log_time(what: str, started: float) -> None:
    """Log the time since `started`, by `time.monotonic`."""
    if os.environ.get("MEMLINT_DEBUG", "") not in ("", "0"):
        from memlint.notes.text import sanitize

        _logger().debug("%7.1f ms  %s", 1000 * (time.monotonic() - started), sanitize(what))


@cache
def _logger() -> Logger:
    import logging  # 4 ms, which a hook would feel

    logger, handler = logging.getLogger("memlint"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("memlint: %(message)s"))
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    return logger
