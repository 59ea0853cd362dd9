"""Gemini CLI."""

import os
from pathlib import Path

from memlint.hosts.base import Host


class Gemini(Host):
    key, name = "gemini", "Gemini CLI"
    shells = ("run_shell_command",)
    editing_tools = ("write_file", "replace")
    reading_tools = ("read_file",)
    own_tags = ("hook_context", "session_context", "loaded_context")

    @property
    def home(self) -> Path:
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")
