"""Which files travel as memory. Judged from paths alone, so that it holds for a file in any commit."""

import posixpath
import re
from collections.abc import Iterable
from itertools import chain

from memlint.git.snapshot import path_snapshot
from memlint.git.trees import Objects, Tree, content_ids
from memlint.memory.privacy import is_private_instructions
from memlint.storage.config import Config
from memlint.storage.layer import Layer
from memlint.storage.layout import SCOPES, find_layout, holds_code
from memlint.storage.renames import find_renames

_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".gitkeep")
_SOURCE = re.compile(rf"(?:{SCOPES}/[^/]+/)?sources/.*\.(?:txt|html?|csv|jsonl?|pdf|gitkeep)")
_NOT_CODE = ("", ".md", ".txt", ".toml", ".json", ".jsonl", ".yml", ".yaml", ".csv", ".canvas", *_ATTACHMENTS)


class MemoryPaths:
    def __init__(self, layer: Layer, config: Config, *listings: Iterable[str]) -> None:
        """Give every version that takes part: a store's index may be in only one of them."""
        self.layout = find_layout(path_snapshot(chain(*listings)), config, layer.stores)
        self._config_files = config.files
        self._folders = self.layout.folders

    def __contains__(self, path: str) -> bool:
        if path in self.layout.places:
            return not is_private_instructions(path)
        return path in self._config_files or self.is_attachment(path)

    def is_attachment(self, path: str) -> bool:
        in_store = path.startswith(self._folders) and path.lower().endswith(_ATTACHMENTS)
        return in_store or bool(self._folders and _SOURCE.fullmatch(path))

    def role(self, path: str) -> str | None:
        place = self.layout.places.get(path)
        return place.role if place else None


def renames_between(objects: Objects, old: Tree, new: Tree) -> dict[str, str]:
    """Return the old path and the new one of each note that moved."""
    return find_renames(
        content_ids(old, old.keys() - new.keys()), content_ids(new, new.keys() - old.keys()), objects.read_id
    )


def is_code(path: str) -> bool:
    """Return whether a file is code, which is not `sync`'s to publish.

    Unlike `holds_code`, it counts helper scripts.
    """
    name = posixpath.basename(path)
    return holds_code([name]) or not (posixpath.splitext(name)[1].lower() in _NOT_CODE or _SOURCE.fullmatch(path))
