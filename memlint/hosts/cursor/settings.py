"""Cursor's settings: the MCP server, and a rule that says when to use it."""

from pathlib import Path

from memlint.hosts.cursor import Cursor
from memlint.hosts.settings import Additions, Settings, mcp_server

_HOST = Cursor()
_RULE = """\
---
description: When to use this project's long-term memory
alwaysApply: true
---

Use the `memlint` MCP server. At the start of a session, `read` the index, `MEMORY`. Before a task, call `route`;
give it `command` before a risky command, and `error` after a failure. When earlier work comes up, `search`, and verify
what you recall. Save decisions and corrections with `add` or `update`.
"""


class CursorSettings(Settings):
    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        server = mcp_server(program, _HOST.key, "${workspaceFolder}")
        return {_HOST.home / "mcp.json": {"mcpServers": {"memlint": server}}}

    def for_project(self, program: list[str], main: Path, notes: Path, folders: list[Path]) -> Additions:
        return {main / _HOST.folder / "rules" / "memlint.mdc": _RULE}


SETTINGS = CursorSettings()
