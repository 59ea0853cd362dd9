"""Telling a caller how far a slow job has come."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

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
