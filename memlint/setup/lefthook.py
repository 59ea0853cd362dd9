"""Lefthook rewrites its hooks whenever its config changes, so the gate is also a job in its local config."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError
from memlint.files import read_file, replace_file
from memlint.git.repository import Repository

_LOCAL_CONFIGS = ("lefthook-local.yml", ".lefthook-local.yml", "lefthook-local.yaml", ".lefthook-local.yaml")
# It steps aside while the hook still has memlint's own block, so that nothing is checked twice.
_JOB = (
    'g="$(git rev-parse --git-common-dir)/hooks/memlint-gate"; '
    'grep -q memlint_gate "$(git rev-parse --git-path hooks)/{hook}" || [ ! -f "$g" ] || sh "$g"'
)


def add_job(repository: Repository, hooks: Path, names: Iterable[str]) -> list[Path]:
    managed = [name for name in names if _is_lefthook(hooks / name)]
    if not managed:
        return []
    file = _local_config(repository)
    is_new = not file.exists()
    config = _load(file)
    for name in managed:
        hook = config[name] = config.get(name) or {}
        # `files` makes it run for a commit that only deletes, which lefthook would skip.
        job = {"run": _JOB.format(hook=name), "files": f"echo {file.name}"}
        hook["commands"] = (hook.get("commands") or {}) | {"memlint": job}
    _save(file, config)
    if is_new:
        repository.exclude(file.name)
    return [file]


def remove_job(repository: Repository) -> list[Path]:
    file = _local_config(repository)
    if b"memlint-gate" not in (read_file(file) or b""):
        return []
    config = _load(file)
    for name, hook in list(config.items()):
        if isinstance(hook, dict) and (hook.get("commands") or {}).pop("memlint", None):
            if not hook["commands"]:
                del hook["commands"]
            if not hook:
                del config[name]
    _save(file, config)
    return [file]


def job_file(repository: Repository, hook: Path) -> Path | None:
    file = _local_config(repository)
    return file if _is_lefthook(hook) and f'/{hook.name}"'.encode() in (read_file(file) or b"") else None


def _is_lefthook(hook: Path) -> bool:
    return hook.is_file() and b"call_lefthook" in hook.read_bytes()


def _local_config(repository: Repository) -> Path:
    files = [repository.root / name for name in _LOCAL_CONFIGS]
    return next((file for file in files if file.exists()), files[0])


def _yaml() -> Any:
    from ruamel.yaml import YAML

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    return yaml


def _load(file: Path) -> Any:
    from ruamel.yaml.error import YAMLError

    try:
        return _yaml().load(read_file(file) or b"") or {}
    except YAMLError as error:
        raise MemlintError(f"{file} is not valid YAML: {error}") from None


def _save(file: Path, config: Any) -> None:
    output = io.BytesIO()
    _yaml().dump(config, output)
    replace_file(file, output.getvalue() if config else None)
