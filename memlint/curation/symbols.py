"""Symbols and flags that a note cites, which the code had when the note was last confirmed and has no more.

As with paths, history decides: a name that the code never had is a library's, or an example.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from zlib import crc32

from memlint.curation.code import code_commit, contents
from memlint.curation.items import Item
from memlint.git.log import worktree_changes
from memlint.memory.freshness import last_confirmed
from memlint.memory.lifecycle import speaks_of_today
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.symbols import FLAG, cited_symbols
from memlint.notes.text import join_first
from memlint.progress import with_progress
from memlint.storage.layout import HOST_LOADED, Role, is_markdown
from memlint.storage.tables import Extractor, File, Row

_NOT_CODE = r"(?i)\.(?:png|jpe?g|gif|ico|svg|pdf|zip|gz|woff2?|ttf|mp[34]|lock|map|csv|jsonl|txt|log|min\.js)$"
_NAMES = bytes(byte if byte < 128 and (chr(byte).isalnum() or byte == ord("_")) else 32 for byte in range(256))


def _cited_symbols(file: File, earlier: Row | None) -> Row:
    return tuple(cited_symbols(file.document).items())


SYMBOLS = Extractor("cited symbols", _cited_symbols)


def gone_symbol_items(view: View) -> Iterator[Item]:
    memory, code = view.main, view.code
    repository = code.layer.repository
    if repository is None or repository.head is None:
        return
    rows = memory.tables.rows(SYMBOLS)
    cited = {
        path: dict(rows[path])
        for path in memory.with_role(Role.NOTE, *HOST_LOADED)
        if rows[path] and speaks_of_today(memory, path)
    }
    scanner = _Scanner(code, {name for names in cited.values() for name in names})
    for path, lines in cited.items():
        missing = lines.keys() & scanner.missing
        commit = _confirmed_in(memory, path) if missing else None
        then = scanner.places_at(commit) if commit and (commit := code_commit(view, commit)) else {}
        if gone := sorted(missing & then.keys(), key=lines.__getitem__):
            yield Item(
                "gone-reference",
                path,
                f"The code no longer has {join_first([f'`{name}`' for name in gone])}.",
                tuple(
                    f"line {lines[name]}: `{name}` was in {then[name]} when this was last confirmed" for name in gone
                ),
                ("verify", path),
                line=lines[gone[0]],
                weight=len(gone),
            )


def _confirmed_in(memory: Memory, path: str) -> str | None:
    confirmed = last_confirmed(memory, path)
    versions = memory.past.versions(path) if confirmed else []
    return next((version.commit for version in versions if confirmed and version.day <= confirmed), None)


class _Scanner:
    """Looks for many names at once, and reads each version of a file only once."""

    def __init__(self, code: Memory, names: set[str]) -> None:
        self._code = code
        self._cache = code.layer.cache
        snapshot, progress = code.snapshot, code.layer.options.progress
        paths = [path for path in snapshot.files if _is_code(path) and path not in snapshot.submodules] if names else []

        def scan() -> list[str]:
            missing = set(names)
            for data in with_progress(contents(code, paths), progress, "Reading the code", len(paths)):
                if data is None:  # a partial clone lacks the file, so any name may be in it
                    return []
                missing -= _found(data, missing)
            return sorted(missing)

        key = _checksum([*sorted(names), *map(snapshot.files.__getitem__, paths)])
        self.missing = set(self._cache.remember("missing symbols", key, scan))
        self._in_blob: dict[str, set[str]] = {}
        self._at_commit = self._cache.table("former symbols", _checksum([code.layer.base, *sorted(self.missing)]))

    def places_at(self, commit: str) -> Mapping[str, str]:
        """Return each missing name that a commit had, and a file that held it. Only files changed since can."""
        if commit not in self._at_commit.rows:
            repository, blobs = self._code.layer.repository, self._code.layer.history.blobs
            assert repository is not None
            assert blobs is not None
            changed = (change for change in worktree_changes(repository, commit) if self._code.layer.sees(change.path))
            paths = {change.old: change.path for change in changed if change.old and _is_code(change.path)}
            unread = [blob for blob in paths if blob not in self._in_blob]
            for blob, data in zip(unread, blobs.read(unread), strict=True):
                self._in_blob[blob] = _found(data, self.missing)
            places = {name: path for blob, path in paths.items() for name in self._in_blob[blob]}
            self._at_commit.add({commit: places}, self._at_commit.rows)
        known: dict[str, str] = self._at_commit.rows[commit]
        return known


def _found(data: bytes | None, names: set[str]) -> set[str]:
    if not data or not names or b"\0" in data[:1000]:
        return set()
    flags = re.findall(FLAG.encode(), data)
    return names.intersection(b" ".join([data.translate(_NAMES), *flags]).decode().split())


def _is_code(path: str) -> bool:
    return not (is_markdown(path) or re.search(_NOT_CODE, path))


def _checksum(texts: Iterable[str]) -> str:
    return f"{crc32(' '.join(texts).encode()):08x}"
