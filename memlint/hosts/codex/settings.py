"""Codex's settings. They are the user's, since a project's may be tracked, and each would need trust of its own."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from memlint.files import read_file, read_json
from memlint.hosts.codex import Codex
from memlint.hosts.events import ALL_PAGES, Json, Moment
from memlint.hosts.payloads import USUAL_MOMENTS, object_at
from memlint.hosts.settings import (
    SECONDS,
    Additions,
    Obstacle,
    OwnMemory,
    Settings,
    hook_command,
    mcp_server,
    our_handlers,
)

_HOST = Codex()
_HOOKS, _CONFIG = "hooks.json", "config.toml"
_LONGEST_END = 3  # seconds
_SILENT = (Moment.BEFORE_COMPACTION, Moment.STOP, Moment.SESSION_END)


class CodexSettings(Settings):
    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        events = {name: moment for name, moment in USUAL_MOMENTS.items() if name != "PostToolUseFailure"}
        hooks = {name: [_group(program, moment)] for name, moment in events.items()}
        # Its sandbox keeps each of these repositories' `.git` read-only, as it does the project's.
        sandbox = {"sandbox_workspace_write": {"writable_roots": list(map(str, stores))}} if stores else {}
        server = mcp_server(program, _HOST.key) | {"env_vars": ["XDG_DATA_HOME"]}  # it passes on few by itself
        return {
            _HOST.home / _HOOKS: {"hooks": hooks},
            _HOST.home / _CONFIG: {"mcp_servers": {"memlint": server}, **sandbox},
        }

    def obstacles(self, root: Path, main: Path) -> Iterator[Obstacle]:
        config = _config()
        if object_at(config, "features").get("hooks") is False:
            yield Obstacle(f"Codex runs no hooks. Remove `hooks = false` from {_HOST.home / _CONFIG}.")
        states = object_at(object_at(config, "hooks"), "state")
        known = {key: state.get("trusted_hash") for key, state in states.items() if state.get("enabled", True)}
        if not trust_needed().items() <= known.items():
            yield Obstacle(
                "Codex skips memlint's hooks until you trust them. Start it, type /hooks, and trust each.",
                awaits_trust=True,
            )

    def own_folders(self, roots: list[Path], originals: Mapping[Path, str | None]) -> list[Path]:
        return [_HOST.home / "memories"]

    def own_memory(self, roots: list[Path], folder: Path) -> list[OwnMemory]:
        from memlint.hosts.codex.memories import split_by_project

        return split_by_project(roots, folder)

    def also_loaded(self, root: Path, folder: Path) -> list[Path]:
        names = [] if (root / "AGENTS.md").exists() else _config().get("project_doc_fallback_filenames", [])
        return [root / name for name in names if (root / name).is_file()][:1]

    def known_folders(self) -> list[Path]:
        from memlint.hosts.codex.memories import folders_named

        return folders_named(_HOST.home / "memories")


def trust_needed() -> dict[str, str]:
    """Return the hash by which Codex trusts each of memlint's hooks, by its key in the config."""
    from hashlib import sha256

    file, hashes = _HOST.home.resolve() / _HOOKS, {}
    for name, group, handler in our_handlers(settings := read_json(file)):
        event = re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
        identity = group | {"event_name": event, "hooks": [{"async": False, **handler}]}
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        place = f"{settings['hooks'][name].index(group)}:{group['hooks'].index(handler)}"
        hashes[f"{file}:{event}:{place}"] = f"sha256:{sha256(text.encode()).hexdigest()}"
    return hashes


def _config() -> Json:
    import tomllib

    return tomllib.loads((read_file(_HOST.home / _CONFIG) or b"").decode("utf-8-sig"))


def _group(program: list[str], moment: Moment) -> Json:
    seconds = _LONGEST_END if moment == Moment.SESSION_END else SECONDS[moment]
    handler = {"type": "command", "command": hook_command(program, "--agent", _HOST.key), "timeout": seconds}
    # It counts a token for four bytes, and no unit takes more than three. By default it cuts at 10,000 bytes.
    limit = {} if moment in _SILENT else {"additionalContextLimit": ALL_PAGES}
    return {"hooks": [handler | limit]} | ({"matcher": "Bash|apply_patch"} if moment == Moment.BEFORE_TOOL else {})


SETTINGS = CodexSettings()
