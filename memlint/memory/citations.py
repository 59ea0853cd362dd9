"""Matching the paths that notes cite, often in part, to the files that exist or existed."""

from __future__ import annotations

import posixpath
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memlint.memory.memory import Memory


class Citations:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def present(self, source: str, cited: str) -> list[str]:
        """The files that a citation may mean: from the root, from its note, or by the end of their paths."""
        files = self._memory.snapshot.files
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), cited))
        if exact := [path for path in (cited, beside) if path in files][:1]:
            return exact
        return [
            path for path in self._memory.graph.files_named(posixpath.basename(cited)) if path.endswith(f"/{cited}")
        ]

    def gone(self, source: str, cited: str) -> str | None:
        """The file that a citation meant, if there was just one and nothing answers to it now."""
        meant = [
            path for path in self._gone_by_name.get(posixpath.basename(cited), ()) if f"/{path}".endswith(f"/{cited}")
        ]
        if not meant or self.present(source, cited) or cited in self._memory.snapshot.folders:
            return None
        return cited if cited in meant else meant[0] if len(meant) == 1 else None

    @cached_property
    def _gone_by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in self._memory.past.gone:
            names.setdefault(path.rpartition("/")[2], []).append(path)
        return names
