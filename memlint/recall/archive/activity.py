"""The activity log: one redacted line for each thing that an agent did.

A hook runs after every tool, so it takes no lock and opens no database. Each line waits in a file of its own until
the archive is next opened.
"""

import json
import os
from datetime import datetime
from pathlib import Path

from memlint.hosts import HOST
from memlint.hosts.base import Host
from memlint.hosts.turns import ACTIVITY, Turn, redacted, timestamp
from memlint.recall.archive.location import make_archive_folder, private_folder
from memlint.storage.project import Project

MAX_LINE = 500  # characters
_WAITING = "activity"


def log_activity(project: Project, session: str, text: str, host: Host = HOST) -> None:
    if not (line := " ".join(redacted(text, MAX_LINE).split())):
        return
    session = session.encode(errors="replace").decode()
    turn = Turn(os.urandom(16).hex(), session, "", timestamp(datetime.now()), ACTIVITY, "", line)
    file = private_folder(make_archive_folder(project) / _WAITING) / f"{turn.uuid}.json"
    with open(file, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as entry:
        entry.write(json.dumps(turn._asdict() | {"host": host.key}))


def waiting_activity(folder: Path) -> dict[Path, tuple[str, Turn]]:
    """Return each line by its file, with its host's key."""
    waiting = {}
    for file in (folder / _WAITING).glob("*.json"):
        try:
            fields = dict(json.loads(file.read_bytes()))
            waiting[file] = fields.pop("host", HOST.key), Turn(**fields)
        except (FileNotFoundError, ValueError, TypeError):
            continue  # another process took it, or is still writing it
    return waiting
