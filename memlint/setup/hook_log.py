"""Where the agent's hooks leave word of their failures, since they may not fail aloud."""

import json
import os
import traceback
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.notes.secrets import mask
from memlint.storage.settings import data_folder

RECENT = timedelta(days=7)
_MAX_BYTES = 2**18
_MAX_MESSAGE = 500


class Failure(NamedTuple):
    time: str
    folder: str
    event: str
    message: str
    trace: str


def log_file() -> Path:
    return data_folder() / "hook-failures.jsonl"


def log_failure(folder: Path, event: str, error: BaseException) -> str:
    """Log a failure, and return its message, fit to show."""
    is_expected = isinstance(error, MemlintError)
    message = mask(str(error) if is_expected else f"{type(error).__name__}: {error}")[:_MAX_MESSAGE]
    trace = "" if is_expected else "".join(traceback.format_tb(error.__traceback__))
    failure = Failure(datetime.now().isoformat(" ", "seconds"), str(folder.resolve()), event, message, trace)
    file = log_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    mode = "w" if file.exists() and file.stat().st_size > _MAX_BYTES else "a"
    with open(file, mode, opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
        log.write(f"{json.dumps(failure._asdict())}\n")
    return message


def recent_failures(root: Path) -> list[Failure]:
    """Return the failures in one project, the oldest first."""
    lines = log_file().read_bytes().splitlines() if log_file().exists() else []
    failures = (Failure(**json.loads(line)) for line in lines if line.startswith(b"{") and line.endswith(b'"}'))
    since = (datetime.now() - RECENT).isoformat(" ")
    return [failure for failure in failures if failure.time >= since and Path(failure.folder).is_relative_to(root)]
