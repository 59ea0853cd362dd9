"""Items that the user has put off. That is this machine's alone, and never in git."""

import os
from collections.abc import Set
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from memlint.curation.items import Item
from memlint.errors import MemlintError
from memlint.files import read_json, write_json
from memlint.storage.layer import Layer
from memlint.storage.stand_in import stand_in

USUAL = timedelta(weeks=4)


def snoozed_ids(layer: Layer) -> set[str]:
    return set(_days(layer))


def snooze_id(layer: Layer, wanted: str, until: date) -> None:
    write_json(layer.writers_folder / _name(layer), _days(layer) | {wanted: until.isoformat()})


def is_snoozed(item: Item, ids: Set[str]) -> bool:
    """Return whether an item is put off, alone or with its kind. A leak never is."""
    return not (item.is_a_leak or ids.isdisjoint((item.id, item.kind)))


def _days(layer: Layer) -> dict[str, str]:
    """Return each id that is still snoozed, with the day on which it comes back."""
    days: dict[str, str] = {}
    files = (folder / _name(layer) for folder in (layer.state_folder, stand_in(layer.state_folder)) if folder)
    for file in sorted(filter(Path.exists, files), key=os.path.getmtime)[-1:]:
        with suppress(MemlintError):  # a damaged file only brings the items back early
            days = read_json(file)
    return {key: day for key, day in days.items() if str(day) > layer.today.isoformat()}


def _name(layer: Layer) -> str:
    return f"snoozed-{layer.scope}.json" if layer.scope else "snoozed.json"
