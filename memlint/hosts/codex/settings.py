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
    OUR_COMMAND,
    SECONDS,
    Additions,
    Obstacle,
    OwnMemory,
    Settings,
    hook_command,
    mcp_server,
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
        import tomllib

        config = tomllib.loads((read_file(_HOST.home / _CONFIG) or b"").decode("utf-8-sig"))
        if object_at(config, "features").get("hooks") is False:
            yield Obstacle(f"Codex runs no hooks. Remove `hooks = false` from {_HOST.home / _CONFIG}.")
        states = object_at(object_at(config, "hooks"), "state")
        known = {key: state.get("trusted_hash") for key, state in states.items() if state.get("enabled", True)}
        if not trust_needed().items() <= known.items():
            yield Obstacle(
                "Codex skips memlint's hooks until you trust them. Start it, type /hooks, and trust each.",
                awaits_trust=True,
            )

    def own_folders(self, main: Path, originals: Mapping[Path, str | None]) -> list[Path]:
        return [_HOST.home / "memories"]

    def own_memory(self, main: Path, folder: Path) -> list[OwnMemory]:
        from memlint.hosts.codex.memories import sorted_out

        return sorted_out(main, folder)


def trust_needed() -> dict[str, str]:
    """Return the hash by which Codex trusts each of memlint's hooks, by its key in the config."""
    from hashlib import sha256

    file, hashes = _HOST.home.resolve() / _HOOKS, {}
    for name, groups in read_json(file).get("hooks", {}).items():
        event = re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
        for group_at, group in enumerate(groups):
            for at, handler in enumerate(group.get("hooks", [])):
                if re.fullmatch(OUR_COMMAND, str(handler.get("command"))):
                    identity = group | {"event_name": event, "hooks": [{"async": False, **handler}]}
                    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
                    hashes[f"{file}:{event}:{group_at}:{at}"] = f"sha256:{sha256(text.encode()).hexdigest()}"
    return hashes


def _group(program: list[str], moment: Moment) -> Json:
    seconds = _LONGEST_END if moment == Moment.SESSION_END else SECONDS[moment]
    handler = {"type": "command", "command": hook_command(program, "--agent", _HOST.key), "timeout": seconds}
    # It counts a token for four bytes, and no unit takes more than three. By default it cuts at 10,000 bytes.
    limit = {} if moment in _SILENT else {"additionalContextLimit": ALL_PAGES}
    return {"hooks": [handler | limit]} | ({"matcher": "Bash|apply_patch"} if moment == Moment.BEFORE_TOOL else {})


SETTINGS = CodexSettings()
