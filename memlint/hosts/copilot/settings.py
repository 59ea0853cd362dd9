"""Copilot CLI's settings. They are the user's, which need no trust and serve every worktree."""

import json
from pathlib import Path

from memlint.hosts.copilot import Copilot
from memlint.hosts.copilot.hooks import MOMENTS
from memlint.hosts.events import Json, Moment
from memlint.hosts.settings import SECONDS, Additions, Settings, hook_command, mcp_server

_HOST = Copilot()


class CopilotSettings(Settings):
    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        hooks = {"version": 1, "hooks": {name: [_handler(program, name)] for name in MOMENTS}}
        server = {"type": "local", **mcp_server(program, _HOST.key), "tools": ["*"]}
        return {
            _HOST.home / "hooks" / "memlint.json": json.dumps(hooks, indent=2) + "\n",
            _HOST.home / "mcp-config.json": {"mcpServers": {"memlint": server}},
        }


def _handler(program: list[str], name: str) -> Json:
    command = hook_command(program, "--agent", _HOST.key, "--event", name)  # its payloads don't name their event
    handler = {"type": "command", "bash": command, "timeoutSec": SECONDS[MOMENTS[name]]}
    tools = "|".join(_HOST.hooked_tools)
    return handler | ({"matcher": tools} if MOMENTS[name] == Moment.BEFORE_TOOL else {})


SETTINGS = CopilotSettings()
