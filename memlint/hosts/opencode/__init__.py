"""opencode."""

import os
from pathlib import Path

from memlint.hosts.base import Host


class Opencode(Host):
    key = name = "opencode"
    session_variable = "OPENCODE_SESSION_ID"  # which memlint's plugin sets
    shells = ("bash",)
    editing_tools = ("write", "edit", "multiedit", "apply_patch")
    reading_tools = ("read",)
    waits_at_end = False  # a session has no end

    @property
    def home(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", self.key)

    @property
    def database(self) -> Path:
        return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", self.key, "opencode.db")

    @property
    def is_installed(self) -> bool:
        return self.database.is_file() or super().is_installed
