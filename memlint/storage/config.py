"""`memlint.toml`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from memlint.git.snapshot import Snapshot
from memlint.storage.config_bases import Merged, with_bases
from memlint.storage.config_file import CONFIG_FILE, ConfigError
from memlint.storage.config_keys import version_problem
from memlint.storage.layer import Layer
from memlint.storage.schemas import OwnSchemas

RuleSettings = dict[str, dict[str, Any]]  # rule -> its severity and options
Options = TypeVar("Options", bound=NamedTuple)


class Config(NamedTuple):
    """Globs are held as regular expressions."""

    id: str = ""
    audience: str | None = None
    stores: tuple[tuple[str, str | None], ...] = ()  # folder and profile
    exclude: str | None = None
    types: tuple[str, ...] = ()
    schemas: tuple[tuple[str, str], ...] = ()  # paths, and the file of their schema
    overrides: tuple[tuple[str, RuleSettings], ...] = ()  # paths and settings; a later one wins
    shared: tuple[str, ...] = ()  # the URLs of layers that teammates are offered
    bases: tuple[str, ...] = ()  # the files of this repository that it extends
    schema_texts: OwnSchemas = ()  # of those that are not to be read from the memory's own snapshot
    missing_base: str = ""  # what to say, if it extends a file of a shared layer that is not linked
    wrong_version: str = ""  # and if this memlint may not judge by it
    written: Mapping[str, Any] = {}  # its keys, with those of its bases

    def settings(self, rule: str, path: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for paths, settings in self.overrides:
            if rule in settings and re.match(paths, path):
                found |= settings[rule]
        return found

    def options(self, rule: str, defaults: Options, path: str = "") -> Options:
        chosen = {key.replace("-", "_"): value for key, value in self.settings(rule, path).items()}
        chosen.pop("severity", None)
        return defaults._replace(**chosen) if chosen else defaults

    def severities(self, rule: str) -> set[str]:
        """Return each severity that the rule is given for some path."""
        return {settings[rule]["severity"] for _, settings in self.overrides if "severity" in settings.get(rule, ())}

    @property
    def files(self) -> set[str]:
        """The files that configure memlint."""
        return {CONFIG_FILE, *self.bases, *(file for _, file in self.schemas)}

    def schema_file(self, path: str) -> str | None:
        return next((file for paths, file in reversed(self.schemas) if re.match(paths, path)), None)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude and re.match(self.exclude, path))


def load_config(snapshot: Snapshot, layer: Layer) -> Config:
    """Return a snapshot's config, with all that it extends."""
    if CONFIG_FILE not in snapshot.files:
        return Config()
    try:
        merged = with_bases(snapshot, layer)
    except ConfigError:
        if layer.shared_as:  # that is for its own team to mend, and must not stop this project
            return Config()
        raise
    return Config._make(layer.cache.remember("config", merged.id, lambda: tuple(_compiled(merged))))


def _compiled(merged: Merged) -> Config:
    from memlint.notes.globs import glob_regex

    data = merged.data
    overrides = [(glob_regex(entry["paths"]), entry["rules"]) for entry in data.get("overrides", ())]
    return Config(
        id=merged.id,
        audience=data.get("audience"),
        stores=tuple((store["path"], store.get("profile")) for store in data.get("stores", ())),
        exclude=glob_regex(data["exclude"]) if data.get("exclude") else None,
        types=tuple(name.lower() for name in data.get("types", ())),
        schemas=tuple((glob_regex([glob]), file) for glob, file in data.get("schemas", {}).items()),
        overrides=(("", data.get("rules", {})), *overrides),
        shared=tuple(dict.fromkeys(data.get("shared", ()))),
        bases=merged.bases,
        schema_texts=merged.schema_texts,
        missing_base=merged.missing_base,
        wrong_version=version_problem(data),
        written=data,
    )
