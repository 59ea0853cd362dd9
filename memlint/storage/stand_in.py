"""Where a command keeps its lock, journal and history when git's folder is read-only, as in an agent's sandbox."""

import os
import stat
from pathlib import Path

from memlint.errors import MemlintError
from memlint.storage.settings import folder_key


def is_writable(folder: Path) -> bool:
    """Return whether files can be made in a folder, which may not exist yet."""
    return os.access(next(place for place in (folder, *folder.parents) if os.path.exists(place)), os.W_OK)


def place_for_writers(state_folder: Path) -> Path:
    """Return a state folder if it can be written, and otherwise its stand-in."""
    if is_writable(state_folder):
        return state_folder
    _location(state_folder).mkdir(mode=0o700, exist_ok=True)
    if (folder := stand_in(state_folder)) is None:
        raise MemlintError(f"{state_folder} is read-only, and {_location(state_folder)} is not yours alone.")
    return folder


def stand_in(state_folder: Path) -> Path | None:
    """Return a state folder's stand-in, if this user has one."""
    folder = _location(state_folder)
    try:
        status = folder.lstat()
    except OSError:
        return None
    is_private = os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & 0o077)
    return folder if stat.S_ISDIR(status.st_mode) and is_private else None


def _location(state_folder: Path) -> Path:
    # Sandboxes leave the temporary folder open. In the work tree, a clone could bring a journal of its own.
    return Path(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp", folder_key(state_folder))
