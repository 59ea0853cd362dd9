"""opencode's settings: one plugin of the user's, which also brings the MCP server."""

import json
from pathlib import Path

from memlint.hosts.opencode import Opencode
from memlint.hosts.settings import Additions, Settings

_HOST = Opencode()


class OpencodeSettings(Settings):
    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        tools = _HOST.hooked_tools
        plugin = Path(__file__).with_name("plugin.js").read_text("utf-8")
        filled = plugin.replace("__TOOLS__", json.dumps(tools)).replace("__PROGRAM__", json.dumps(program))
        return {_HOST.home / "plugins" / "memlint.js": filled}


SETTINGS = OpencodeSettings()
