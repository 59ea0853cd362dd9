"""Where vectors are kept."""

from pathlib import Path
from zlib import crc32

from memlint.memory.memory import Memory
from memlint.recall.archive.location import DERIVED


def note_vectors(memory: Memory) -> Path:
    """Return the file of a layer's vectors, outside the caches that an upgrade drops."""
    layer = memory.layer
    view = crc32(ascii((str(layer.root), layer.scope, layer.stores)).encode())
    return layer.state_folder / f"vectors-{view:08x}.sqlite"


def turn_vectors(archive_folder: Path) -> Path:
    return archive_folder / DERIVED / "vectors.sqlite"
