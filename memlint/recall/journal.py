"""What the hooks know of one session: what it was shown, and what it did.

Hooks run side by side and must be quick, so there is no lock: a mark is a file, and the journal is only appended to.
"""

import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from memlint.files import read_file, read_from, replace_file

if TYPE_CHECKING:
    from memlint.recall.archive.period import Period

# Kinds of step
EDITED = "edited"
PASSED = "passed"
FAILED = "failed"
ASKED = "asked"  # the agent was asked to save what it learned
SAVED = "saved"  # it wrote a session log

# How a note is in the agent's context
NAMED = "named"
REMINDED = "reminded"  # at an action, whole or in part
BEFORE, AFTER_FAILURE = "before", "after failure"  # whole, at its own trigger
OPENED = "opened"  # the agent has read or written the file

_NAME_LENGTH = 60
_SESSIONS = "sessions"
_JOURNAL = "journal"
_FORGOTTEN = "forgotten"  # marks a session whose journal stays empty if it goes on
_KEPT_SECONDS = 30 * 24 * 3600  # as long as the host can resume a session


class Step(NamedTuple):
    kind: str
    subject: str  # a path, or a redacted command
    detail: str  # why a command failed
    time: float


def mark(how: str, file: Path) -> str:
    return f"{how} {file}"


class Session:
    def __init__(self, state_folder: Path, session_id: str, agent_id: str = "") -> None:
        self.id = session_id
        self.folder = state_folder / _SESSIONS / f"{_plain(session_id[:_NAME_LENGTH])}-{_checksum(session_id)}"
        self._shown = self.folder / f"shown-{_file_name(agent_id)}"  # a subagent has a context of its own
        self._unchecked = self.folder / f"unchecked-{_file_name(agent_id)}"
        self._unsaid = self.folder / f"unsaid-{_file_name(agent_id)}"
        self._journal = self.folder / _JOURNAL

    @property
    def is_forgotten(self) -> bool:
        return (self.folder / _FORGOTTEN).exists()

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

    def defer_check(self, note: Path) -> None:
        """Leave a note that was just shown for the next hook to hold against the code."""
        self._make(self._unchecked)
        (self._unchecked / _file_name(str(note))).write_bytes(os.fsencode(note))

    def take_deferred_checks(self) -> list[Path]:
        return [Path(os.fsdecode(data)) for data in _take(self._unchecked.glob("*"))]

    def defer_text(self, text: str) -> None:
        """Leave context that the host would drop for the next hook that it listens to."""
        self._make(self._unsaid)
        replace_file(self._unsaid / f"{time.time_ns()}.txt", text.encode(errors="replace"))

    def take_deferred_texts(self) -> list[str]:
        return [data.decode() for data in _take(self._unsaid.glob("*.txt"))]

    def new_rows(self, transcript: Path) -> bytes:
        """Return the whole lines that a transcript has gained since the last call."""
        mark = self.folder / f"read-{_checksum(str(transcript))}"
        offset = int(read_file(mark) or 0)
        rows = (added := read_from(transcript, offset))[: added.rfind(b"\n") + 1]
        self._make(self.folder)
        mark.write_text(str(offset + len(rows)))
        return rows

    def record(self, kind: str, subject: str = "", detail: str = "") -> None:
        if self.is_forgotten:
            return
        self._make(self.folder)
        with self._journal.open("ab", buffering=0) as journal:
            journal.write(_line(Step(kind, subject, detail, time.time())))

    def steps(self) -> list[Step]:
        return _read_steps(self._journal)

    def close(self) -> None:
        """Delete the session's steps, which the archive has too, and all that is left of long-dead sessions."""
        import shutil

        self._journal.unlink(missing_ok=True)
        for folder in self.folder.parent.glob("*/"):
            if time.time() - os.path.getmtime(folder) > _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

    def _make(self, folder: Path) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)


def forget_steps(state_folder: Path, session: str | None, period: "Period") -> None:
    """Erase what `forget` covers from the journals of open and killed sessions. An id may be cut short."""

    start = _plain((session or "").strip()[:_NAME_LENGTH])
    for folder in (state_folder / _SESSIONS).glob(f"{start}*/"):
        if not any(period):
            (folder / _FORGOTTEN).touch()
        kept = [step for step in _read_steps(folder / _JOURNAL) if not period.holds(date.fromtimestamp(step.time))]
        replace_file(folder / _JOURNAL, b"".join(map(_line, kept)) or None)


def discard_sessions(state_folder: Path) -> None:
    """Delete what is known of every session. Once the hooks are gone, nothing else would."""
    import shutil

    shutil.rmtree(state_folder / _SESSIONS, ignore_errors=True)


def _take(files: Iterable[Path]) -> Iterator[bytes]:
    """Yield the contents of each file that this hook is the one to delete."""
    for file in sorted(files):
        with suppress(FileNotFoundError):
            data = file.read_bytes()
            file.unlink()
            yield data


def _line(step: Step) -> bytes:
    return f"{json.dumps(step)}\n".encode()


def _read_steps(journal: Path) -> list[Step]:
    lines = journal.read_bytes().splitlines() if journal.exists() else []
    return [Step(*json.loads(line)) for line in lines if line.endswith(b"]")]


def _file_name(key: str) -> str:
    return f"{_plain(key[-_NAME_LENGTH:])}-{_checksum(key)}"


def _plain(text: str) -> str:
    return re.sub("[^A-Za-z0-9-]", "_", text)


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"
