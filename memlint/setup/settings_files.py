"""Adding values to another program's JSON or TOML settings, and taking them out again. All else there stays."""

import json
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError
from memlint.files import read_file
from memlint.hosts.events import Json
from memlint.hosts.settings import our_handlers


class SettingsFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._is_toml = file.suffix == ".toml"
        data = read_file(file)
        self.text = None if data is None else data.decode(errors="surrogateescape")

    def holds(self, added: Json) -> bool:
        return _holds(self._parse(self.text), added)

    def with_values(self, original: str | None, added: Json) -> str:
        """Return `original` with the values merged in. Raises MemlintError if it has another shape."""
        return self._edited(original, lambda settings, table: self._merge(settings, added, table))

    def without_memlint(self, original: str | None, added: Json) -> str | None:
        """Return the text with only what others put there: `original`, byte for byte, if they have changed nothing."""
        earlier = self._parse(original)
        text = self._edited(self.text, lambda settings, _: _remove_all(settings, added, earlier))
        # Comments are no values, but the user's all the same.
        is_same = self._parse(text) == earlier and (not self._is_toml or _comments(text) == _comments(original))
        return None if self.text is None else original if is_same else text

    def _edited(self, text: str | None, edit: Callable[[Json, Callable[[], Json]], None]) -> str:
        """Return a text with an edit, which is given the settings and a way to make a table."""
        edit(wanted := self._parse(text), dict)
        if not self._is_toml:
            return json.dumps(wanted, indent=2, ensure_ascii=False) + "\n"
        import tomlkit

        # It keeps comments and layout. But a table that it adds beside dotted keys takes in all the keys below them.
        for table in (dict, tomlkit.inline_table):
            with suppress(MemlintError, ValueError, tomlkit.exceptions.TOMLKitError):
                edit(document := tomlkit.parse((text or "").removeprefix("\ufeff")), table)
                if self._parse(edited := tomlkit.dumps(document)) == wanted:
                    return edited
        raise MemlintError(f"{self.file} can't be edited safely. Write its dotted keys as tables, and try again.")

    def _merge(self, settings: Json, added: Json, table: Callable[[], Json]) -> None:
        for key, value in added.items():
            kind = dict if isinstance(value, dict) else list if isinstance(value, list) else None
            if kind is None or key not in settings or key == "memlint":
                settings[key] = _copy(value, table)
            elif not isinstance(settings[key], kind):
                shape = "a list" if kind is list else "a table" if self._is_toml else "a JSON object"
                raise MemlintError(f"`{key}` in {self.file} should be {shape}. Mend it, and try again.")
            elif kind is dict:
                self._merge(settings[key], value, table)
            else:
                settings[key].extend([item for item in value if item not in settings[key]])

    def _parse(self, text: str | None) -> Json:
        text, form = (text or "").removeprefix("\ufeff"), "TOML" if self._is_toml else "JSON"
        try:
            settings = tomllib.loads(text) if self._is_toml else json.loads(text.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise MemlintError(f"{self.file} is not valid {form} ({error}). Mend it, and try again.") from None
        if not isinstance(settings, dict):
            raise MemlintError(f"{self.file} should hold a JSON object. Mend it, and try again.")
        return settings


def _copy(value: Any, table: Callable[[], Json]) -> Any:
    if not isinstance(value, dict):
        return value
    (copy := table()).update({key: _copy(item, table) for key, item in value.items()})
    return copy


def _comments(text: str | None) -> list[str]:
    return re.findall(r"#.*\S", text or "")


def _remove_all(settings: Json, added: Json, earlier: Json) -> None:
    _remove_hooks(settings, earlier)
    _remove(settings, added, earlier)


def _holds(present: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(present, dict) and all(_holds(present.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(present, list) and all(any(_holds(own, item) for own in present) for item in wanted)
    return bool(present == wanted)


def _remove(settings: Json, added: Json, earlier: Json) -> None:
    """Take out what was added, but no value that the user has changed since, or had before."""
    for key, value in added.items():
        present, before = settings.get(key), earlier.get(key)
        if isinstance(value, dict) and isinstance(present, dict) and key != "memlint":
            _remove(present, value, before or {})
        elif isinstance(value, list) and isinstance(present, list):
            for item in [item for item in value if item in present and item not in (before or ())]:
                present.remove(item)
        elif key in settings and (present == value or key == "memlint"):
            if key in earlier:
                settings[key] = before
            else:
                del settings[key]
        if settings.get(key) in ({}, []) and key not in earlier:
            del settings[key]


def _remove_hooks(settings: Json, earlier: Json) -> None:
    """Take out memlint's hooks, whichever install wrote them."""
    for event, group, handler in list(our_handlers(settings)):
        group["hooks"].remove(handler)
        if not group["hooks"]:
            settings["hooks"][event].remove(group)
        if not settings["hooks"][event] and event not in earlier.get("hooks", {}):
            del settings["hooks"][event]
        if not settings["hooks"] and "hooks" not in earlier:
            del settings["hooks"]
