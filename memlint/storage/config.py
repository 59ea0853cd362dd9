"""`memlint.toml`."""

import re
from typing import Any, NamedTuple, TypeVar

from memlint.git.snapshot import Snapshot
from memlint.storage.cache import Cache
from memlint.storage.config_file import CONFIG_FILE, ConfigError, own_file, read_text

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
        return {CONFIG_FILE, *(file for _, file in self.schemas)}

    def schema_file(self, path: str) -> str | None:
        return next((file for paths, file in reversed(self.schemas) if re.match(paths, path)), None)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude and re.match(self.exclude, path))


def load_config(snapshot: Snapshot, cache: Cache) -> Config:
    if CONFIG_FILE not in snapshot.files:
        return Config()
    path = own_file(snapshot, CONFIG_FILE)
    blob = snapshot.files[path]
    return Config._make(cache.remember("config", blob, lambda: tuple(parse_config(read_text(snapshot, path), blob))))


def parse_config(text: str, blob: str = "") -> Config:
    import tomllib

    from memlint.notes.globs import glob_regex
    from memlint.storage.schemas import config_problem

    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{CONFIG_FILE} is not valid TOML: {error}.") from None
    if problem := config_problem(data):
        raise ConfigError(f"{CONFIG_FILE}: {problem}")
    stores = [{"path": store} if isinstance(store, str) else store for store in data.get("stores", ())]
    overrides = [(glob_regex(entry["paths"]), _settings(entry["rules"])) for entry in data.get("overrides", ())]
    return Config(
        id=blob,
        audience=data.get("audience"),
        stores=tuple((_inside(store["path"]), store.get("profile")) for store in stores),
        exclude=glob_regex(data["exclude"]) if data.get("exclude") else None,
        types=tuple(name.lower() for name in data.get("types", ())),
        schemas=tuple((glob_regex([glob]), _inside(file)) for glob, file in data.get("schemas", {}).items()),
        overrides=(("", _settings(data.get("rules", {}))), *overrides),
    )


def _settings(rules: dict[str, Any]) -> RuleSettings:
    return {rule: {"severity": value} if isinstance(value, str) else value for rule, value in rules.items()}


def _inside(path: str) -> str:
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    if ".." in parts or re.match(r"[/\\~]|[A-Za-z]:", path):
        raise ConfigError(f"{CONFIG_FILE}: {path!r} must be a path inside the repository, from its root.")
    return "/".join(parts)
