"""What the hooks know of one session: what it was shown, and what it did.

Hooks run side by side and must be quick, so there is no lock: a mark is a file, and the journal is only appended to.
"""

from __future__ import annotations

import json
import os
import re
import time
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

# Kinds of step
EDITED = "edited"
PASSED = "passed"
FAILED = "failed"
ASKED = "asked"  # the agent was asked to save what it learned
SAVED = "saved"  # it wrote a session log

_KEPT_SECONDS = 30 * 24 * 3600  # as long as the host can resume a session


class Step(NamedTuple):
    kind: str
    subject: str  # a path, or a redacted command
    detail: str  # why a command failed
    time: float


class Session:
    def __init__(self, state_folder: Path, session_id: str, agent_id: str = "") -> None:
        self.id = session_id
        self.folder = state_folder / "sessions" / _file_name(session_id)
        self._shown = self.folder / f"shown-{_file_name(agent_id)}"  # a subagent has a context of its own
        self._journal = self.folder / "journal"

    def has_seen(self, key: str) -> bool:
        return (self._shown / _file_name(key)).exists()

    def claim(self, key: str) -> bool:
        """Mark something as shown. True for the first caller alone."""
        self._make(self._shown)
        try:
            (self._shown / _file_name(key)).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def forget_shown(self) -> None:
        for mark in self._shown.glob("*"):
            mark.unlink(missing_ok=True)

    def record(self, kind: str, subject: str = "", detail: str = "") -> None:
        self._make(self.folder)
        with self._journal.open("ab", buffering=0) as journal:
            journal.write(f"{json.dumps(Step(kind, subject, detail, time.time()))}\n".encode())

    def steps(self) -> list[Step]:
        lines = self._journal.read_bytes().splitlines() if self._journal.exists() else []
        return [Step(*json.loads(line)) for line in lines if line.endswith(b"]")]

    def close(self) -> None:
        """The commands go, since the archive has them and `forget` looks only there. Long-dead sessions go whole."""
        import shutil

        self._journal.unlink(missing_ok=True)
        for folder in self.folder.parent.glob("*/"):
            if time.time() - os.path.getmtime(folder) > _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

    def _make(self, folder: Path) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)


def _file_name(key: str) -> str:
    return f"{re.sub('[^A-Za-z0-9-]', '_', key[-60:])}-{crc32(key.encode(errors='replace')):08x}"
