"""Claude Code's settings for a project.

Only the local ones will do for memlint: Claude Code reads them from every subfolder and worktree, and they may hold
paths of this machine.
"""

import json
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError
from memlint.files import read_file, read_json
from memlint.hosts.claude.names import FILES, claude_home, project_slug
from memlint.hosts.settings import Wiring
from memlint.notes.text import join_first
from memlint.resources import PLUGIN

Json = dict[str, Any]

_AUTO_MEMORY = "autoMemoryDirectory"
_FOLDERS = "additionalDirectories"
_MERGED_KEYS = ("hooks", "enabledPlugins", "permissions")
_PLUGIN = "memlint@memlint"  # switched off in a linked project, where its skills would be listed twice
_OUR_COMMAND = r"(?:.* -m )?memlint hook(?: \d)?"


def install(wanted: Wiring) -> tuple[Wiring, str]:

    settings = _earlier(wanted)
    settings[_AUTO_MEMORY] = wanted.notes
    settings.setdefault("enabledPlugins", {})[_PLUGIN] = False
    for event, groups in _shipped_hooks().items():
        for handler in (handler for group in groups for handler in group["hooks"]):
            handler["command"] = shlex.join(wanted.program) + handler["command"].removeprefix("memlint")
        settings.setdefault("hooks", {}).setdefault(event, []).extend(groups)
    allowed = settings.get("permissions", {}).get(_FOLDERS, [])
    if new := [folder for folder in wanted.folders if folder not in allowed]:
        settings.setdefault("permissions", {})[_FOLDERS] = allowed + new
    return wanted._replace(folders=new), _text(settings)


def without_memlint(main: Path, wiring: Wiring | None) -> str | None:
    settings, data = _local(main), read_file(main / FILES.local_settings)
    wiring = wiring or Wiring(data.decode() if data is not None else None, [], "", [], {})
    earlier = _earlier(wiring)
    for event, groups in list(settings.get("hooks", {}).items()):
        for group in [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]:
            group["hooks"] = [handler for handler in group["hooks"] if not _is_ours(handler)]
            if not group["hooks"]:
                groups.remove(group)
        _drop_if_empty(settings["hooks"], event, earlier.get("hooks", {}))
    if settings.get(_AUTO_MEMORY) == wiring.notes:
        _restore(settings, _AUTO_MEMORY, earlier)
    _restore(settings.get("enabledPlugins", {}), _PLUGIN, earlier.get("enabledPlugins", {}))
    if allowed := settings.get("permissions", {}).get(_FOLDERS):
        allowed[:] = [folder for folder in allowed if folder not in wiring.folders]
        _drop_if_empty(settings["permissions"], _FOLDERS, earlier.get("permissions", {}))
    for key in _MERGED_KEYS:
        _drop_if_empty(settings, key, earlier)
    return wiring.original if settings == earlier else _text(settings)  # byte for byte, if nobody added anything


def our_hooks(main: Path) -> dict[str, str]:
    try:
        events = _local(main).get("hooks", {}).items()
        hooks = [(event, hook) for event, groups in events for group in groups for hook in group.get("hooks", [])]
        return {event: hook["command"] for event, hook in reversed(hooks) if _is_ours(hook)}
    except (AttributeError, TypeError):
        file = main / FILES.local_settings
        raise MemlintError(f"`hooks` in {file} should list groups of hooks for each event. Mend it.") from None


def hook_problem(root: Path, main: Path) -> str | None:
    present = our_hooks(main)
    if missing := [event for event in _shipped_hooks() if event not in present]:
        return f"{FILES.local_settings} has no hook for {join_first(missing)}. Run `memlint link`."
    if any(
        _our_matchers(_local(main)["hooks"][event]) != _our_matchers(own) for event, own in _shipped_hooks().items()
    ):
        return (
            f"The hooks in {FILES.local_settings} are not called for the tools that they should be. Run `memlint link`."
        )
    if _setting(root, main, "disableAllHooks") is True:
        return "Claude Code runs no hooks. Remove `disableAllHooks` from its settings."
    return None


def keeps_memory(root: Path, main: Path) -> bool:
    is_disabled = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true")
    return not is_disabled and _setting(root, main, "autoMemoryEnabled") is not False


def memory_folder(root: Path, main: Path) -> Path | None:
    return _as_folder(_setting(root, main, _AUTO_MEMORY)) if keeps_memory(root, main) else None


def own_memory_folder(main: Path, wiring: Wiring | None) -> Path:
    # Only the local settings count: a folder that all the user's projects share is not this one's.
    chosen = _as_folder((_earlier(wiring) if wiring else _local(main)).get(_AUTO_MEMORY))
    return chosen or claude_home() / "projects" / project_slug(main) / "memory"


def _local(main: Path) -> Json:
    settings = read_json(file := main / FILES.local_settings)
    if wrong := [key for key in _MERGED_KEYS if not isinstance(settings.get(key, {}), dict)]:
        raise MemlintError(f"`{wrong[0]}` in {file} should be a JSON object. Mend it, and try again.")
    return settings


def _setting(root: Path, main: Path, key: str) -> Any:
    """Return the value that counts: the local one, or else the project's, or else the user's."""
    for file in (main / FILES.local_settings, root / FILES.folder / "settings.json", claude_home() / "settings.json"):
        with suppress(MemlintError, KeyError):  # Claude Code, too, passes over a file that it can't read
            return read_json(file)[key]
    return None


def _as_folder(value: object) -> Path | None:
    """Return a setting as a folder, or None for a relative path, which Claude Code ignores."""
    folder = Path(os.path.expanduser(value)) if isinstance(value, str) else None
    return folder if folder and folder.is_absolute() else None


def _shipped_hooks() -> Json:
    return dict(read_json(PLUGIN / "hooks" / "hooks.json")["hooks"])


def _is_ours(handler: Json) -> bool:
    return re.fullmatch(_OUR_COMMAND, str(handler.get("command"))) is not None


def _our_matchers(groups: list[Json]) -> set[str]:
    return {group.get("matcher", "") for group in groups if any(map(_is_ours, group.get("hooks", [])))}


def _earlier(wiring: Wiring) -> Json:
    return dict(json.loads((wiring.original or "").strip("\ufeff \r\n\t") or "{}"))


def _restore(settings: Json, key: str, earlier: Json) -> None:
    if key in earlier:
        settings[key] = earlier[key]
    else:
        settings.pop(key, None)


def _drop_if_empty(settings: Json, key: str, earlier: Json) -> None:
    if not settings.get(key) and key not in earlier:
        settings.pop(key, None)


def _text(settings: Json) -> str:
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
