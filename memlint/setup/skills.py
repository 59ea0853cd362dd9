"""The plugin's skills, as a project's own. A skill that the user wrote or changed is never replaced or removed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from memlint.files import read_file, replace_file
from memlint.resources import PLUGIN

FOLDER = ".claude/skills"


def shipped() -> dict[str, bytes]:
    """By their paths in a project."""
    return {
        f"{FOLDER}/{file.parent.name}/{file.name}": file.read_bytes()
        for file in sorted(PLUGIN.glob("skills/*/SKILL.md"))
    }


def install(root: Path) -> dict[str, int]:
    """Returns a checksum of each file that was written."""
    written = {}
    for path, data in shipped().items():
        file = root / path
        if not file.exists() and file.resolve() == file:
            replace_file(file, data)
            written[path] = crc32(data)
    return written


def remove(root: Path, written: Mapping[str, int]) -> list[Path]:
    unchanged = [root / path for path, checksum in written.items() if crc32(read_file(root / path) or b"") == checksum]
    for file in unchanged:
        file.unlink()
        for folder in file.parents[:2]:
            with suppress(OSError):  # it holds more
                folder.rmdir()
    return [file.parent for file in unchanged]
