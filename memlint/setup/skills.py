"""The plugin's skills, as a project's own. A skill that the user wrote or changed is never replaced or removed."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from memlint.files import read_file, replace_file
from memlint.hosts import HOST
from memlint.resources import PLUGIN


def shipped() -> dict[str, bytes]:
    """Return the skills by their paths in a project."""
    return {
        f"{HOST.files.skills}/{file.parent.name}/{file.name}": file.read_bytes()
        for file in sorted(PLUGIN.glob("skills/*/SKILL.md"))
    }


def install(root: Path) -> dict[str, int]:
    """Write the skills that are missing, and return a checksum of each."""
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
