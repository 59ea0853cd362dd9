"""Adding values to another program's JSON or TOML settings, and taking them out again. All else there stays."""

import json
import re
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError
from memlint.files import read_file
from memlint.hosts.events import Json
from memlint.hosts.settings import OUR_COMMAND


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
        settings = self._parse(original)
        self._merge(settings, added)
        return self._dump(settings)

    def without_memlint(self, original: str | None, added: Json) -> str | None:
        """Return the text with only what others put there: `original`, byte for byte, if they have changed nothing."""
        settings, earlier = self._parse(self.text), self._parse(original)
        _remove_hooks(settings, earlier)
        _remove(settings, added, earlier)
        text = self._dump(settings)
        is_same = text.split() == self._dump(earlier).split() if self._is_toml else settings == earlier
        return None if self.text is None else original if is_same else text

    def _merge(self, settings: Json, added: Json) -> None:
        for key, value in added.items():
            kind = dict if isinstance(value, dict) else list if isinstance(value, list) else None
            if kind is None or key not in settings or key == "memlint":
                settings[key] = value
            elif not isinstance(settings[key], kind):
                shape = "a list" if kind is list else "a table" if self._is_toml else "a JSON object"
                raise MemlintError(f"`{key}` in {self.file} should be {shape}. Mend it, and try again.")
            elif kind is dict:
                self._merge(settings[key], value)
            else:
                settings[key].extend([item for item in value if item not in settings[key]])

    def _parse(self, text: str | None) -> Json:
        import tomlkit

        text, form = (text or "").removeprefix("\ufeff"), "TOML" if self._is_toml else "JSON"
        try:
            settings = tomlkit.parse(text) if self._is_toml else json.loads(text.strip() or "{}")
        except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
            raise MemlintError(f"{self.file} is not valid {form} ({error}). Mend it, and try again.") from None
        if not isinstance(settings, dict):
            raise MemlintError(f"{self.file} should hold a JSON object. Mend it, and try again.")
        return settings

    def _dump(self, settings: Json) -> str:
        import tomlkit

        return tomlkit.dumps(settings) if self._is_toml else json.dumps(settings, indent=2, ensure_ascii=False) + "\n"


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
    events = settings.get("hooks")
    for event, groups in list(events.items()) if isinstance(events, dict) else ():
        for group in [group for group in groups if isinstance(group, dict)] if isinstance(groups, list) else ():
            if ours := [handler for handler in group.get("hooks") or () if _is_ours(handler)]:
                group["hooks"] = [handler for handler in group["hooks"] if handler not in ours]
                if not group["hooks"]:
                    groups.remove(group)
        if groups == [] and event not in earlier.get("hooks", {}):
            del settings["hooks"][event]
    if events == {} and "hooks" not in earlier:
        del settings["hooks"]


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and re.fullmatch(OUR_COMMAND, str(handler.get("command"))) is not None
