"""Items that the user has put off. That is this machine's alone, and never in git."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from memlint.curation.items import Item
from memlint.errors import MemlintError
from memlint.files import read_json, write_json
from memlint.storage.layer import Layer

USUAL = timedelta(weeks=4)


def snoozed_ids(layer: Layer) -> dict[str, str]:
    """Return each id that is still snoozed, with the day on which it comes back."""
    with suppress(MemlintError):  # a damaged file only brings the items back early
        return {key: day for key, day in read_json(_file(layer)).items() if str(day) > layer.today.isoformat()}
    return {}


def snooze_id(layer: Layer, wanted: str, until: date) -> None:
    write_json(_file(layer), snoozed_ids(layer) | {wanted: until.isoformat()})


def is_snoozed(item: Item, ids: dict[str, str]) -> bool:
    """Return whether an item is put off, alone or with its kind. A new leak never waits with its kind."""
    return item.id in ids or (item.kind in ids and not item.is_a_leak)


def _file(layer: Layer) -> Path:
    return layer.state_folder / (f"snoozed-{layer.scope}.json" if layer.scope else "snoozed.json")
