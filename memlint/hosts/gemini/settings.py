"""Gemini CLI's settings. memlint is an extension, which works from any subfolder and edits no file of the user's."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from memlint.errors import MemlintError
from memlint.files import is_in_work_tree, read_file, read_json
from memlint.hosts.events import Json, Moment
from memlint.hosts.gemini import Gemini
from memlint.hosts.gemini.hooks import MOMENTS
from memlint.hosts.payloads import object_at
from memlint.hosts.settings import SECONDS, Additions, Obstacle, Settings, hook_command, mcp_server

_HOST = Gemini()


class GeminiSettings(Settings):
    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        folder = _HOST.home / "extensions" / "memlint"
        server = mcp_server(program, _HOST.key, "${workspacePath}")
        extension = {"name": "memlint", "version": "1", "mcpServers": {"memlint": server}}
        hooks = {"hooks": {name: [_group(program, moment)] for name, moment in MOMENTS.items()}}
        files = {folder / "gemini-extension.json": extension, folder / "hooks" / "hooks.json": hooks}
        return {file: json.dumps(value, indent=2) + "\n" for file, value in files.items()}

    def obstacles(self, root: Path, main: Path) -> Iterator[Obstacle]:
        settings: Json = {}
        with suppress(MemlintError):  # it may hold comments
            settings = read_json(_HOST.home / "settings.json")
        if object_at(settings, "hooksConfig").get("enabled") is False:
            yield Obstacle("Gemini CLI runs no hooks. Remove `hooksConfig.enabled` from its settings.")
        asks = object_at(object_at(settings, "security"), "folderTrust").get("enabled", True)
        if asks and os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") != "true" and not _is_trusted(root):
            yield Obstacle(
                "Gemini CLI runs no hooks in a folder until you trust it. Start it in the project, and say so.",
                awaits_trust=True,
                is_per_folder=True,
            )

    def own_folders(self, roots: list[Path], originals: Mapping[Path, str | None]) -> list[Path]:
        launches = launch_folders().items()
        return [
            folder / "memory" for folder, launch in launches if any(is_in_work_tree(root, launch) for root in roots)
        ]

    def every_own_folder(self) -> list[Path]:
        return [folder / "memory" for folder in launch_folders()]

    def also_loaded(self, root: Path, folder: Path) -> list[Path]:
        return [own / "memory" / "MEMORY.md" for own, launch in launch_folders().items() if launch == folder]

    def known_folders(self) -> list[Path]:
        return list(launch_folders().values())


def launch_folders() -> dict[Path, Path]:
    """Return each folder in which it keeps sessions and memory, with the folder that those were launched in."""
    named: Json = {}
    with suppress(MemlintError):
        named = object_at(read_json(_HOST.home / "projects.json"), "projects")
    marks = sorted(_HOST.home.glob("tmp/*/.project_root"))
    marked = {mark.parent: Path(os.fsdecode(read_file(mark) or b"").strip()) for mark in marks}
    found = {_HOST.home / "tmp" / str(name): Path(launch) for launch, name in named.items()} | marked
    return {folder: launch for folder, launch in found.items() if launch.is_absolute()}


def _is_trusted(root: Path) -> bool:
    rules = read_json(_HOST.home / "trustedFolders.json")
    covered = {path: Path(path).parent if level == "TRUST_PARENT" else Path(path) for path, level in rules.items()}
    nearest = max((path for path, folder in covered.items() if root.is_relative_to(folder)), key=len, default=None)
    return nearest is not None and rules[nearest] != "DO_NOT_TRUST"


def _group(program: list[str], moment: Moment) -> Json:
    command = hook_command(program, "--agent", _HOST.key)
    handler = {"name": "memlint", "type": "command", "command": command, "timeout": 1000 * SECONDS[moment]}
    tools = "|".join(_HOST.hooked_tools)
    return {"hooks": [handler]} | ({"matcher": f"^({tools})$"} if moment == Moment.BEFORE_TOOL else {})


SETTINGS = GeminiSettings()
