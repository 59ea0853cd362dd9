"""Which build of memlint this is. Each has its own caches, so they never need a migration."""

import os
import sys
from functools import cache
from zlib import crc32

from memlint.files import read_file
from memlint.resources import PACKAGE, SCHEMAS
from memlint.version import __version__


@cache
def build_id() -> str:
    """Return an id that changes with the source, as the version of an install from git doesn't.

    Two installs of one wheel have the same id wherever they are, so that CI can keep a cache.
    """
    record = read_file(PACKAGE.parent / f"git_memlint-{__version__}.dist-info" / "RECORD") or b""
    hashes = sorted(line for line in record.splitlines() if line.startswith(b"memlint/") and b",sha256=" in line)
    source = b"".join(hashes) or ascii(_stamps(str(PACKAGE)) + _stamps(str(SCHEMAS))).encode()
    word_size = sys.maxsize.bit_length()  # cached hashes depend on it
    return f"{sys.implementation.cache_tag}-{crc32(source, word_size):08x}"


def _stamps(folder: str) -> list[tuple[str, int, int]]:
    """Return the path, size and time of each file in a folder of a checkout."""
    found = []
    for entry in os.scandir(folder):
        if entry.name != "__pycache__":
            status = entry.stat()
            found += _stamps(entry.path) if entry.is_dir() else [(entry.path, status.st_size, status.st_mtime_ns)]
    return sorted(found)
