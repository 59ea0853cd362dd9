"""Which files travel as memory. Judged from paths alone, so that it holds for a file in any commit."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from memlint.git.snapshot import Snapshot
from memlint.memory.workspace import Workspace
from memlint.storage.config import CONFIG_FILE, Config
from memlint.storage.layout import SCOPES, find_layout, holds_code

_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".gitkeep")
_SOURCE = re.compile(rf"(?:{SCOPES}/[^/]+/)?sources/.*\.(?:txt|html?|csv|jsonl?|pdf|gitkeep)")
_NOT_CODE = ("", ".md", ".txt", ".toml", ".json", ".jsonl", ".yml", ".yaml", ".csv", ".canvas", *_ATTACHMENTS)
_ONE_PERSONS = "CLAUDE.local.md"


class MemoryPaths:
    def __init__(self, workspace: Workspace, config: Config, *listings: Iterable[str]) -> None:
        """Give every version that takes part: a store's index may be in only one of them."""
        union = Snapshot(workspace.root, None)
        union.files = {path: "" for listing in listings for path in listing}
        self.layout = find_layout(union, config, workspace.stores)
        self._config_files = {CONFIG_FILE, *(file for _, file in config.schemas)}
        self._folders = tuple(store.prefix for store in self.layout.stores if store.root or not holds_code(union.files))

    def __contains__(self, path: str) -> bool:
        if path in self.layout.places:
            return posixpath.basename(path) != _ONE_PERSONS
        return path in self._config_files or self.is_attachment(path)

    def is_attachment(self, path: str) -> bool:
        in_store = path.startswith(self._folders) and path.lower().endswith(_ATTACHMENTS)
        return in_store or bool(self._folders and _SOURCE.fullmatch(path))

    def role(self, path: str) -> str | None:
        place = self.layout.places.get(path)
        return place.role if place else None


def is_code(path: str) -> bool:
    """Wherever it is: a helper script doesn't make a code project, but is still not `sync`'s to publish."""
    name = posixpath.basename(path)
    return holds_code([name]) or not (posixpath.splitext(name)[1].lower() in _NOT_CODE or _SOURCE.fullmatch(path))
