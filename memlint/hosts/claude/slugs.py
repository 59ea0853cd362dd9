"""The names of projects' folders in Claude Code's home."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

SLUG_LENGTH = 200


def project_slug(folder: Path) -> str:
    """Return the name of a project's folder in Claude Code's home. A long one ends in Java's hash of the path."""
    data = str(folder).encode("utf-16-le", "surrogatepass")
    units = memoryview(data).cast("H")
    slug = re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= SLUG_LENGTH:
        return slug
    number, digits = 0, ""
    for unit in units:
        number = (31 * number + unit) % 2**32
    number = min(number, 2**32 - number)  # the size of the signed value
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:SLUG_LENGTH]}-{digits}"


def folders_named(slug: str, start: Path) -> Iterator[Path]:
    """Yield the folders at or below `start` that have a slug, which can't be turned back into a path."""
    if project_slug(start) == slug:
        yield start
    with suppress(OSError), os.scandir(start) as entries:
        for folder in [Path(entry.path) for entry in entries if entry.is_dir(follow_symlinks=False)]:
            if slug.startswith(project_slug(folder)[:SLUG_LENGTH]):
                yield from folders_named(slug, folder)
