"""Conflict copies: where the version that could not be merged is kept."""

import posixpath
import re

from memlint.hosts import HOST

# The host loads every file in these folders, whatever its name.
_LOADED, _UNLOADED = HOST.files.folder, f"{HOST.files.folder}conflicts/"
_FOLDERS = f"(?=(?:{'|'.join(HOST.files.loaded_folders)})/)"


def conflict_path(path: str, data: bytes) -> str:
    """Return the path for a copy. It is named after its content, so that a repeated merge makes no second one."""
    import hashlib

    stem, suffix = posixpath.splitext(re.sub(f"(?<![^/]){re.escape(_LOADED)}{_FOLDERS}", _UNLOADED, original_of(path)))
    return f"{stem}.conflict-{hashlib.sha256(data).hexdigest()[:7]}{suffix.lower()}"


def is_conflict_copy(path: str) -> bool:
    return original_of(path) != path


def original_of(path: str) -> str:
    """Return the file that this is a copy of, or else the file itself."""
    plain, is_copy = re.subn(r"\.conflict-\w+(?=(?:\.\w+)?$)", "", path)
    return re.sub(f"(?<![^/]){re.escape(_UNLOADED)}{_FOLDERS}", _LOADED, plain) if is_copy else path
