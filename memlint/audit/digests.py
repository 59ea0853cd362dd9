"""The little that events need to know of each version and commit. It never changes, so it is worked out once."""

import json
import marshal
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple
from zlib import crc32

from memlint.git.log import origins
from memlint.hosts import HOST
from memlint.notes.document import Document
from memlint.notes.fields import as_list, text_field
from memlint.notes.limits import Unreadable
from memlint.storage.database import JSON_LIST, unpack
from memlint.storage.layer import Layer

BODY = "body"
_SCHEMA = "create table if not exists digests (id text primary key, data blob) without rowid;"


class Digest(NamedTuple):
    name: str = ""
    type: str = ""
    status: str = ""
    session: str = ""  # by the host's stamp
    supersedes: tuple[str, ...] = ()
    parts: Mapping[str, int] = {}  # a checksum for each field, and for the body

    def differences(self, other: "Digest") -> tuple[str, ...]:
        """Return the fields whose values differ. Empty if the clone lacks either version."""
        if not (self.parts and other.parts):
            return ()
        return tuple(key for key in {**self.parts, **other.parts} if self.parts.get(key) != other.parts.get(key))


class Digests:
    def __init__(self, layer: Layer) -> None:
        self._repository = layer.require_git("history")
        self._history = layer.history
        self._database = layer.cache.database("audit", _SCHEMA)

    def of_versions(self, blobs: Collection[str]) -> dict[str, Digest]:
        """Return each version's digest. One that the clone lacks is left out."""
        return {blob: Digest(*row) for blob, row in self._remembered(blobs, self._read).items()}

    def of_commits(self, commits: Collection[str]) -> dict[str, tuple[str, str]]:
        """Return each author's email, and agent session."""
        return self._remembered(commits, lambda missing: origins(self._repository, missing, HOST.session_trailer))

    def _remembered(self, ids: Collection[str], compute: Callable[[list[str]], Mapping[str, Any]]) -> dict[str, Any]:
        query = f"select id, data from digests where id in {JSON_LIST}"
        wanted = (json.dumps(list(ids)),)
        found = self._database.run(
            lambda database: {key: unpack(data) for key, data in database.execute(query, wanted)}
        )
        if missing := [key for key in ids if key not in found]:
            computed = compute(missing)
            rows = [(key, marshal.dumps(value)) for key, value in computed.items()]
            self._database.run(lambda database: database.executemany("replace into digests values (?, ?)", rows))
            found |= computed
        return found

    def _read(self, blobs: list[str]) -> dict[str, tuple[Any, ...]]:
        assert self._history.blobs is not None
        contents = zip(blobs, self._history.blobs.read(blobs), strict=True)
        return {blob: tuple(digest_of(data)) for blob, data in contents if data is not None}


def digest_of(data: bytes) -> Digest:
    try:
        document = Document("", data)
        fields = document.header.fields
    except Unreadable:
        return Digest(parts={BODY: crc32(data)})
    parts = {key: _checksum(json.dumps(value, sort_keys=True)) for key, value in fields.items()}
    name, kind, status, session = (
        text_field(fields, key) for key in ("name", "type", "status", HOST.files.session_stamp)
    )
    supersedes = tuple(as_list(fields.get("supersedes")))
    return Digest(name, kind, status, session, supersedes, parts | {BODY: _checksum(document.body)})


def _checksum(text: str) -> int:
    """Return a checksum of the text, however it is wrapped."""
    return crc32(" ".join(text.split()).encode())
