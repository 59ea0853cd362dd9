"""Which files travel as memory. Judged from paths alone, so that it holds for a file in any commit."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from itertools import chain

from memlint.git.snapshot import path_snapshot
from memlint.git.trees import Objects, Tree, content_ids
from memlint.memory.memory import Memory
from memlint.memory.privacy import is_private_instructions, private_files
from memlint.storage.config import Config
from memlint.storage.layer import Layer
from memlint.storage.layout import SCOPES, FileRole, Role, holds_code, is_markdown
from memlint.storage.renames import find_renames
from memlint.storage.roles import find_layout

_USUAL_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".gitkeep")
_SOURCE = re.compile(rf"(?:{SCOPES}/[^/]+/)?sources/.*\.(?:txt|html?|csv|jsonl?|pdf|gitkeep)")
_NOT_CODE = (
    *("", ".md", ".txt", ".toml", ".json", ".jsonl", ".yml", ".yaml", ".csv", ".tsv", ".canvas", ".xml", ".log"),
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".rtf", ".eml", ".vtt", ".srt", ".drawio", ".excalidraw", ".mmd"),
    *(".mp3", ".m4a", ".wav", ".mp4", ".mov", ".heic", ".avif", *_USUAL_ATTACHMENTS),
)


class MemoryPaths:
    def __init__(
        self, layer: Layer, config: Config, *listings: Iterable[str], also: Mapping[str, str] | None = None
    ) -> None:
        """Give every version that takes part: a store's index may be in only one of them.

        `also` has the role of each file that is memory by what another says, such as an import.
        """
        layout = find_layout(path_snapshot(chain(*listings)), config, layer.stores)
        self.layout = layout._replace(places={path: at for path, at in layout.places.items() if _travels(at)})
        self._config_files = config.files
        self._folders = self.layout.folders
        self._also = also or {}

    def __contains__(self, path: str) -> bool:
        if path in self.layout.places:
            return not is_private_instructions(path)
        return path in self._config_files or path in self._also or self.is_attachment(path)

    def is_attachment(self, path: str) -> bool:
        """Return whether a file could travel with the notes: it lies among them, and is no program and no setting."""
        folder = max((folder for folder in self._folders if path.startswith(folder)), key=len, default=None)
        is_beside = folder is not None and "/." not in f"/{path.removeprefix(folder)}" and not is_markdown(path)
        return self.is_usual_attachment(path) or (is_beside and not is_unsyncable_code(path))

    def is_usual_attachment(self, path: str) -> bool:
        """Return whether a file travels even if no note links to it."""
        in_store = path.startswith(self._folders) and path.lower().endswith(_USUAL_ATTACHMENTS)
        return in_store or bool(self._folders and _SOURCE.fullmatch(path))

    def role(self, path: str) -> str | None:
        place = self.layout.places.get(path)
        return place.role if place else self._also.get(path)


def _travels(place: FileRole) -> bool:
    """Return whether `sync` carries a new file. A skill may be private or need scripts, so a person adds it."""
    return place.role != Role.PROCEDURE and (place.role != Role.MATERIAL or place.store is not None)


def also_memory(memory: Memory) -> dict[str, str]:
    """Return the files that are memory though their paths don't say so, each with its role."""
    imported = {
        path: Role.IMPORTED for path, via in memory.host.importers.items() if via and not is_unsyncable_code(path)
    }
    found: dict[str, str] = {
        **imported,
        **dict.fromkeys(memory.with_role(Role.PROCEDURE).keys() - memory.added, Role.PROCEDURE),
        **{path: memory.places[path].role for path in memory.places.keys() - memory.layout.places.keys()},
    }
    return {path: role for path, role in found.items() if path not in private_files(memory)}


def renames_between(objects: Objects, old: Tree, new: Tree) -> dict[str, str]:
    """Return the old path and the new one of each note that moved."""
    return find_renames(
        content_ids(old, old.keys() - new.keys()), content_ids(new, new.keys() - old.keys()), objects.read_id
    )


def with_supplements(notes: Iterable[str], among: Iterable[str]) -> set[str]:
    """Return some notes, and those of the other files that are named as their index supplements."""
    own = set(notes)
    endings = tuple(f"+{posixpath.basename(path)}" for path in own)
    return own.union(path for path in among if path.endswith(endings))


def is_unsyncable_code(path: str) -> bool:
    """Return whether a file is code, which is not `sync`'s to publish.

    Unlike `holds_code`, it counts helper scripts.
    """
    name = posixpath.basename(path)
    return holds_code([name]) or not (posixpath.splitext(name)[1].lower() in _NOT_CODE or _SOURCE.fullmatch(path))
