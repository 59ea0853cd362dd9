"""Results are named tuples, lists and dicts. This changes every text in one, or turns one into plain data."""

from collections.abc import Callable
from datetime import date
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast

from memlint.notes.secrets import mask

T = TypeVar("T")


def masked(record: T) -> T:
    """Return a result with the secrets in all its texts masked."""
    return map_text(record, lambda text, _: mask(text))


def map_text(record: T, change: Callable[[str, str], str], paths: bool = False) -> T:
    """Return a result with `change(text, its field's name)` for each text and, with `paths`, each `Path`."""

    def changed(value: Any, field: str) -> Any:
        if type(value) is str:
            return change(value, field)
        if isinstance(value, list | tuple):
            if isinstance(value, tuple) and (names := getattr(value, "_fields", None)):
                return tuple.__new__(type(value), map(changed, value, names))
            return type(value)([changed(item, field) for item in value])
        if isinstance(value, dict):
            return {changed(key, ""): changed(item, field) for key, item in value.items()}
        return Path(change(str(value), field)) if paths and isinstance(value, Path) else value

    return cast(T, changed(record, ""))


def plain(value: Any) -> Any:
    """Return a result as JSON can hold it, with an object for each named tuple."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, date | PurePath) else value
