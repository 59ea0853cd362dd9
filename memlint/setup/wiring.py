"""Wiring Claude Code to a project's memory, through settings and skills that git doesn't see.

Only the local settings will do: the host reads them from every subfolder and worktree, and they hold paths of this
machine. A record of what was added, in git's own folder, lets it all be taken out again.
"""

from __future__ import annotations

import json
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.files import read_file, replace_file
from memlint.git.repository import Repository
from memlint.hosts.claude.settings import (
    AUTO_MEMORY,
    LOCAL_SETTINGS,
    MERGED_KEYS,
    Json,
    is_our_hook,
    local_settings,
    main_checkout,
    notes_folder,
    read_settings,
)
from memlint.memory.memory import Memory
from memlint.memory.personal import personal_workspace
from memlint.memory.workspace import Workspace
from memlint.resources import PLUGIN
from memlint.setup import skills
from memlint.setup.init import is_for_a_team
from memlint.storage.layout import SCOPES
from memlint.storage.settings import settings_file

# Switched off in a wired project, where its skills would be listed twice.
_PLUGIN = "memlint@memlint"
_EXCLUDED = re.compile(rb"# >>> memlint >>>\r?\n.*?# <<< memlint <<<\r?\n", re.S)


class Record(NamedTuple):
    original: str | None  # the settings file, without memlint
    program: list[str]
    notes: str  # where the host was told to keep its memory
    folders: list[str]  # that the agent was let into
    skills: dict[str, int]

    @property
    def earlier(self) -> Json:
        settings: Json = json.loads((self.original or "").strip("\ufeff \r\n\t") or "{}")
        return settings


class Wired(NamedTuple):
    settings: Path
    skills: list[str]
    kept_skills: list[str]  # the user's own, of the same names


def shipped_hooks() -> Json:
    hooks: Json = read_settings(PLUGIN / "hooks" / "hooks.json")["hooks"]
    return hooks


def require_wirable(project: Workspace) -> None:
    root, repository = main_checkout(project), project.repository
    file = root / LOCAL_SETTINGS
    if file.resolve() != file:
        raise MemlintError(f"{file} is behind a symlink, so other projects may share it. Make it a plain file.")
    if repository and repository.run("ls-files", "--", f":(top){LOCAL_SETTINGS}"):
        raise MemlintError(
            f"{LOCAL_SETTINGS} is tracked, and would carry this machine's paths to others. "
            f"Run `git rm --cached {LOCAL_SETTINGS}`, and link again."
        )
    local_settings(project)


def wire(memory: Memory) -> Wired:
    workspace, root = memory.workspace, main_checkout(memory.workspace)
    file, before = root / LOCAL_SETTINGS, load_record(workspace)
    original = _without_memlint(file, before)
    program = [Path(sys.executable).as_posix(), "-P", "-m", "memlint"]
    record = Record(original, program, str(notes_folder(memory)), [], {})
    settings = record.earlier
    settings[AUTO_MEMORY] = record.notes
    settings.setdefault("enabledPlugins", {})[_PLUGIN] = False
    for event, groups in shipped_hooks().items():
        for handler in (handler for group in groups for handler in group["hooks"]):
            handler["command"] = shlex.join(record.program) + handler["command"].removeprefix("memlint")
        settings.setdefault("hooks", {}).setdefault(event, []).extend(groups)
    for folder in map(str, _outside_folders(memory)):
        if folder not in (allowed := settings.setdefault("permissions", {}).setdefault("additionalDirectories", [])):
            allowed.append(folder)
            record.folders.append(folder)
    skills.remove(root, before.skills if before else {})
    record.skills.update(skills.install(root))
    _exclude(workspace.project.repository, [LOCAL_SETTINGS, *record.skills])
    replace_file(_record_file(workspace), json.dumps(record._asdict(), indent=2).encode())
    replace_file(file, _text(settings).encode())
    names = {path: Path(path).parent.name for path in skills.shipped()}
    return Wired(file, [names[path] for path in record.skills], [names[p] for p in names if p not in record.skills])


def unwire(project: Workspace) -> list[Path]:
    """Returns the files and folders that were restored or removed."""
    if (record := load_record(project)) is None:
        return []
    root = main_checkout(project)
    original = _without_memlint(root / LOCAL_SETTINGS, record)
    replace_file(root / LOCAL_SETTINGS, None if original is None else original.encode())
    removed = skills.remove(root, record.skills)
    with suppress(OSError):  # it holds more
        (root / LOCAL_SETTINGS).parent.rmdir()
    # Settings that the host wrote in the meantime are no more fit for git than ours were.
    _exclude(project.repository, [LOCAL_SETTINGS] if original and record.original is None else [])
    _record_file(project).unlink()
    return [root / LOCAL_SETTINGS, *removed]


def load_record(workspace: Workspace) -> Record | None:
    fields = read_settings(_record_file(workspace))
    return Record(**fields) if fields else None


def _record_file(workspace: Workspace) -> Path:
    return settings_file(workspace.project.root, workspace.project.repository).with_suffix(".wiring.json")


def _without_memlint(file: Path, record: Record | None) -> str | None:
    """The settings with all that others have added since; byte for byte as they were, if that is nothing."""
    settings, data = read_settings(file), read_file(file)
    record = record or Record(data.decode() if data is not None else None, [], "", [], {})
    earlier = record.earlier
    for event, groups in list(settings.get("hooks", {}).items()):
        for group in [group for group in groups if any(map(is_our_hook, group.get("hooks", [])))]:
            group["hooks"] = [handler for handler in group["hooks"] if not is_our_hook(handler)]
            if not group["hooks"]:
                groups.remove(group)
        _drop_if_empty(settings["hooks"], event, earlier.get("hooks", {}))
    if settings.get(AUTO_MEMORY) == record.notes:
        _restore(settings, AUTO_MEMORY, earlier)
    _restore(settings.get("enabledPlugins", {}), _PLUGIN, earlier.get("enabledPlugins", {}))
    if allowed := settings.get("permissions", {}).get("additionalDirectories"):
        allowed[:] = [folder for folder in allowed if folder not in record.folders]
        _drop_if_empty(settings["permissions"], "additionalDirectories", earlier.get("permissions", {}))
    for key in MERGED_KEYS:
        _drop_if_empty(settings, key, earlier)
    return record.original if settings == earlier else _text(settings)


def _restore(settings: Json, key: str, earlier: Json) -> None:
    if key in earlier:
        settings[key] = earlier[key]
    else:
        settings.pop(key, None)


def _drop_if_empty(settings: Json, key: str, earlier: Json) -> None:
    if not settings.get(key) and key not in earlier:
        settings.pop(key, None)


def _outside_folders(memory: Memory) -> list[Path]:
    """Where the notes are that hooks will point to. Never a folder that holds another scope."""
    workspace, folders = memory.workspace, []
    if workspace.project is not workspace:
        common = [store.root for store in memory.stores if not store.scope and store.root not in ("", SCOPES)]
        folders += [workspace.root / folder for folder in ([workspace.base, *common] if workspace.scope else [""])]
    personal = personal_workspace(workspace)
    if is_for_a_team(memory) or (personal.root / personal.base).is_dir():
        folders.append(personal.root / personal.base)
    return folders


def _exclude(repository: Repository | None, paths: list[str]) -> None:
    if repository:
        file = repository.common_dir / "info" / "exclude"
        block = "".join(["# >>> memlint >>>\n", *(f"/{path}\n" for path in paths), "# <<< memlint <<<\n"])
        replace_file(file, (block.encode() if paths else b"") + _EXCLUDED.sub(b"", read_file(file) or b""))


def _text(settings: Json) -> str:
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
