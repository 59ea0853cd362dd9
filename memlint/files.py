"""Reading and replacing single files, and memlint's marked block in other programs' files."""

import json
import os
import re
import time
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path
from typing import Any

from memlint.errors import MemlintError

_BLOCK = rb"(?s)# >>> memlint >>>\r?\n.*?# <<< memlint <<<\r?\n"

NEVER_WALKED = {".git", "node_modules", ".venv", "__pycache__"}
WINDOWS_DEVICE = r"con|prn|aux|nul|com[1-9]|lpt[1-9]"  # no file can have such a name there


def marked_block(lines: str) -> bytes:
    """Return the lines between the two comments by which `without_block` finds them again."""
    return f"# >>> memlint >>>\n{lines}# <<< memlint <<<\n".encode()


def without_block(data: bytes) -> bytes:
    return re.sub(_BLOCK, b"", data)


def has_block(file: Path) -> bool:
    return re.search(_BLOCK, read_file(file) or b"") is not None


def put_block(file: Path, lines: str) -> None:
    """Put the block first in a file, so that the user's own lines win. With no lines, take it out."""
    replace_file(file, (marked_block(lines) if lines else b"") + without_block(read_file(file) or b"") or None)


def read_file(location: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        return location.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_from(location: Path, offset: int, size: int = -1) -> bytes:
    """Return a file's bytes from an offset, which counts from the end if it is negative. Empty for no file."""
    try:
        with location.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size + offset) if offset < 0 else offset)
            return file.read(size)
    except (FileNotFoundError, IsADirectoryError):
        return b""


def read_json(file: Path) -> dict[str, Any]:
    """Return the object in a JSON file, which is empty if there is no such file."""
    try:
        value = json.loads((read_file(file) or b"").strip() or b"{}")
    except ValueError as error:
        raise MemlintError(f"{file} is not valid JSON ({error}). Mend it, and try again.") from None
    if not isinstance(value, dict):
        raise MemlintError(f"{file} should hold a JSON object. Mend it, and try again.")
    return value


def write_json(file: Path, value: object) -> None:
    replace_file(file, json.dumps(value, indent=2).encode())


def replace_file(location: Path, data: bytes | None) -> None:
    """Write or (with None) remove one file in a single step, keeping its mode."""
    if data is None:
        location.unlink(missing_ok=True)
    elif read_file(location) != data:
        location.parent.mkdir(parents=True, exist_ok=True)
        staged = temporary_beside(location)
        try:
            write_durably(staged, data)
            if location.exists():
                staged.chmod(location.stat().st_mode)
            staged.replace(location)
        finally:
            staged.unlink(missing_ok=True)


def displace(location: Path, is_unchanged: Callable[[], bool], act: Callable[[], object]) -> bool:
    """Replace or remove a file with `act`, unless another program has written to it, even at that very moment.

    Return whether it was done. If not, the file holds what that program wrote.
    """
    # Windows doesn't replace a file that is open, whether here or in that program.
    can_watch = os.name != "nt" and location.is_file() and not location.is_symlink()
    with location.open("rb") if can_watch else BytesIO() as former:
        before = former.read()
        if not is_unchanged():
            return False
        act()
        former.seek(0)
        after = former.read()
    if after != before:
        write_durably(location, after)
    return after == before


def temporary_beside(location: Path) -> Path:
    return location.with_name(f".memlint-{os.urandom(6).hex()}.tmp")


def write_durably(location: Path, data: bytes) -> None:
    with location.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def saved_at(file: Path) -> float:
    """Return when a file was last saved or, if it is gone, now."""
    return file.stat().st_mtime if file.exists() else time.time()


def within(file: Path, folder: Path) -> str | None:
    """Return a file's path from a folder, if it is in that."""
    return file.relative_to(folder).as_posix() if file.is_relative_to(folder) else None


def inside(folder: Path, files: Iterable[Path]) -> list[str]:
    """Return those of the files that are in a folder, as paths from it."""
    return [path for file in files if (path := within(file, folder))]


def is_in_work_tree(root: Path, path: Path) -> bool:
    """Return whether a path is in a folder, and neither in a `.git` nor in another repository within that."""
    between = [folder for folder in (path, *path.parents) if root in folder.parents]
    is_apart = any(folder.name.lower() == ".git" or os.path.lexists(folder / ".git") for folder in between)
    return path.is_relative_to(root) and not is_apart
