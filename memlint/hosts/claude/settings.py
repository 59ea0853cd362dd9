"""Claude Code's settings.

Of a project's, only the local ones will do: Claude Code reads them from every subfolder and worktree, and they may
hold paths of this machine. A hook that is in the user's settings too runs once.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError
from memlint.files import is_in_work_tree, read_json
from memlint.hosts.claude import ClaudeCode
from memlint.hosts.claude.slugs import folders_named, project_slug
from memlint.hosts.events import Json
from memlint.hosts.settings import Additions, Obstacle, Settings, hook_command, our_handlers
from memlint.resources import PLUGIN

_HOST = ClaudeCode()
_LOCAL = _HOST.files.local_settings
_AUTO_MEMORY = "autoMemoryDirectory"
_NO_PLUGIN = {"enabledPlugins": {"memlint@memlint": False}}  # or its skills would be listed twice


class ClaudeSettings(Settings):
    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        return {_HOST.home / "settings.json": _NO_PLUGIN | _hooks(program)} if everywhere else {}

    def for_project(self, program: list[str], main: Path, notes: Path, folders: list[Path]) -> Additions:
        return {main / _LOCAL: _memory(str(notes), list(map(str, folders))) | _hooks(program)}

    def obstacles(self, root: Path, main: Path) -> Iterator[Obstacle]:
        if _setting(root, main, "disableAllHooks") is True:
            yield Obstacle("Claude Code runs no hooks. Remove `disableAllHooks` from its settings.")

    def calls_memlint(self, main: Path) -> bool:
        return any(our_handlers(read_json(main / _LOCAL)))

    def keeps_memory(self, root: Path, main: Path) -> bool:
        is_disabled = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true")
        return not is_disabled and _setting(root, main, "autoMemoryEnabled") is not False

    def memory_folder(self, root: Path, main: Path) -> Path | None:
        return _as_folder(_setting(root, main, _AUTO_MEMORY)) if self.keeps_memory(root, main) else None

    def own_folders(self, roots: list[Path], originals: Mapping[Path, str | None]) -> list[Path]:
        # Only the local settings count: a folder that all the user's projects share is not this one's.
        file, local = (roots[0] / _LOCAL).resolve(), Json()
        with suppress(MemlintError, ValueError):  # Claude Code, too, passes over a file that it can't read
            local = json.loads((originals[file] or "").encode()) if file in originals else read_json(file)
        # Older versions kept one for each folder that they were launched in.
        slugs = [project_slug(root) for root in roots]
        near = (folder for slug in slugs for folder in sorted(_HOST.home.glob(f"projects/{slug}*/memory/")))
        older = (
            folder
            for folder in near
            if folder != _own_folder(roots[0]) and any(_is_launched_in(root, folder.parent.name) for root in roots)
        )
        return list(dict.fromkeys([_as_folder(local.get(_AUTO_MEMORY)) or _own_folder(roots[0]), *older]))

    def every_own_folder(self) -> list[Path]:
        return sorted(_HOST.home.glob("projects/*/memory/"))

    def also_loaded(self, root: Path, folder: Path) -> list[Path]:
        is_its_own = self.keeps_memory(root, root) and not self.memory_folder(root, root)
        return [_own_folder(root) / _HOST.files.index_name] if is_its_own else []

    def known_folders(self) -> list[Path]:
        slugs = [folder.parent.name for folder in self.every_own_folder()]
        return [folder for slug in slugs for folder in folders_named(slug, Path(_HOST.home.anchor))]

    def released_additions(self, record: Json) -> Json:
        return _memory(record["notes"], record["folders"])


def _own_folder(main: Path) -> Path:
    return _HOST.home / "projects" / project_slug(main) / "memory"


def _is_launched_in(root: Path, slug: str) -> bool:
    """Return whether a slug is that of a folder in a checkout, and of no folder beside it."""
    folders = list(folders_named(slug, root.parent))
    return bool(folders) and all(is_in_work_tree(root, folder) for folder in folders)


def _memory(notes: str, folders: list[str]) -> Json:
    return {_AUTO_MEMORY: notes, **_NO_PLUGIN} | (
        {"permissions": {"additionalDirectories": folders}} if folders else {}
    )


def _hooks(program: list[str]) -> Json:
    """Return the plugin's hooks, with this program."""
    events = read_json(PLUGIN / "hooks" / "hooks.json")["hooks"]
    for handler in (handler for groups in events.values() for group in groups for handler in group["hooks"]):
        handler["command"] = hook_command(program, *handler["command"].split()[2:])
    return {"hooks": events}


def _setting(root: Path, main: Path, key: str) -> Any:
    """Return the value that counts: the local one, or else the project's, or else the user's."""
    for file in (main / _LOCAL, root / _HOST.files.folder / "settings.json", _HOST.home / "settings.json"):
        with suppress(MemlintError, KeyError):
            return read_json(file)[key]
    return None


def _as_folder(value: object) -> Path | None:
    """Return a setting as a folder, or None for a relative path, which Claude Code ignores."""
    folder = Path(os.path.expanduser(value)) if isinstance(value, str) else None
    return folder if folder and folder.is_absolute() else None


SETTINGS = ClaudeSettings()
