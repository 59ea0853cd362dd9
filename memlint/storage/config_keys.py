"""The keys of one config file, checked and each in one spelling."""

import re
from typing import Any

from memlint.storage.config_file import CONFIG_FILE, ConfigError
from memlint.version import __version__

Keys = dict[str, Any]


def parse_keys(text: str, path: str) -> Keys:
    import tomllib

    from memlint.storage.schemas import config_problem

    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path} is not valid TOML: {error}.") from None
    wrong_version = version_problem(data)
    if problem := config_problem(data):
        raise ConfigError(wrong_version or f"{path}: {problem}")  # another version may well know other keys
    stores = [{"path": store} if isinstance(store, str) else store for store in data.get("stores", ())]
    return data | {
        "extends": _inside(data.get("extends", ""), path),
        "stores": [store | {"path": _inside(store["path"], path)} for store in stores],
        "schemas": {glob: _inside(file, path) for glob, file in data.get("schemas", {}).items()},
        "rules": _as_tables(data.get("rules", {})),
        "overrides": [entry | {"rules": _as_tables(entry["rules"])} for entry in data.get("overrides", ())],
    }


def laid_over(base: Any, own: Any) -> Any:
    """Return keys on top of those that they extend. Tables merge, lists add up, and any other value replaces."""
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: laid_over(base.get(key), value) for key, value in own.items()}
    return base + own if isinstance(base, list) and isinstance(own, list) else own


def version_problem(data: Keys) -> str:
    """Return why this memlint may not judge by a config, or ""."""
    if not isinstance(wanted := data.get("required-version"), str):
        return ""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        allowed = SpecifierSet(re.sub(r"^\s*v?(?=\d)", "==", wanted), prereleases=True)
    except InvalidSpecifier:
        raise ConfigError(f'`required-version` is "{wanted}", but must be such as "0.1.0" or ">=0.1,<0.3".') from None
    advice = "Install a version that fits."
    return (
        ""
        if __version__ in allowed
        else f"{CONFIG_FILE} requires memlint {wanted}, and this is {__version__}. {advice}"
    )


def _as_tables(rules: Keys) -> Keys:
    return {rule: {"severity": value} if isinstance(value, str) else value for rule, value in rules.items()}


def _inside(path: str, file: str) -> str:
    parts = [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]
    if ".." in parts or re.match(r"[/\\~]|[A-Za-z]:", path):
        raise ConfigError(f"{file}: {path!r} must be a path inside the repository, from its root.")
    return "/".join(parts)
