"""Which notes the agent was shown, opened or stopped by. It stays on this machine, outside git's history.

Each session has a file of JSON lines, which hooks only append to. It holds no prompt and no output.
"""

import json
import time
from collections.abc import Container, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memlint.files import read_file, replace_file
from memlint.storage.layer import Layer

KEPT_DAYS = 365
_FOLDER = "usage"


class Use(StrEnum):
    SESSION = "session"  # one began, in which any note could have been used
    SHOWN = "shown"
    OPENED = "opened"
    ENFORCED = "enforced"
    RECURRED = "recurred"  # its failure came back after it was shown


class Usage(NamedTuple):
    time: float
    session: str
    scope: str
    use: str
    path: str = ""
    command: str = ""  # the program and subcommand of a failure that came back


def record_use(layer: Layer, session: str, use: Use, path: str = "", command: str = "") -> None:
    usage = Usage(time.time(), session, layer.scope or "", use, path, command)
    with suppress(OSError):  # a full or read-only disk must not cost the agent the note
        (folder := layer.state_folder / _FOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)
        with (folder / f"{crc32(session.encode(errors='replace')):08x}.jsonl").open("ab", buffering=0) as file:
            file.write(_line(usage))


def read_usage(layer: Layer) -> list[Usage]:
    """Return what this project may see of a layer's record, oldest first."""
    return sorted(usage for file in _files(layer) for usage in _read(file) if layer.scope in (None, usage.scope))


def forget_usage(layer: Layer, forgotten: Container[Usage]) -> None:
    for file in _files(layer):
        # Another session may be appending to its own file.
        if any(usage in forgotten for usage in _read(file)):
            replace_file(file, b"".join(_line(usage) for usage in _read(file) if usage not in forgotten) or None)


def discard_usage(layer: Layer, days: int = 0) -> None:
    """Delete the record of the sessions that have been over for so many days."""
    for file in _files(layer):
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime >= days * 24 * 3600:
                file.unlink()


def _files(layer: Layer) -> list[Path]:
    return list((layer.state_folder / _FOLDER).glob("*.jsonl"))


def _read(file: Path) -> Iterator[Usage]:
    for line in (read_file(file) or b"").splitlines():
        with suppress(ValueError, TypeError):  # a hook was killed as it wrote
            yield Usage(**json.loads(line))


def _line(usage: Usage) -> bytes:
    return f"{json.dumps(usage._asdict())}\n".encode()
