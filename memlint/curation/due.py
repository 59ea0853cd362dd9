"""Whether it is time to curate. It reads one small file, so a hook can ask at every session start."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from memlint.storage.layer import Layer

INTERVAL = 7  # days


def days_overdue(layer: Layer) -> int | None:
    """Return the days since `curate` last ran here, once they make a week. The first call starts the clock."""
    try:
        days = (layer.today - date.fromisoformat(_file(layer).read_text())).days
    except (OSError, ValueError):
        mark_curated(layer)
        return None
    return days if days >= INTERVAL else None


def mark_curated(layer: Layer) -> None:
    with suppress(OSError):  # a read-only repository can still be looked at
        layer.state_folder.mkdir(parents=True, exist_ok=True)
        _file(layer).write_text(min(layer.today, date.today()).isoformat())


def _file(layer: Layer) -> Path:
    return layer.state_folder / (f"curated-{layer.scope}" if layer.scope else "curated")
