"""All that a project's memory puts in every session, whether the host loads it or a hook does."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.storage.layout import scope_of
from memlint.storage.settings import data_folder


class StartupFile(NamedTuple):
    memory: Memory
    path: str
    tier: str
    tokens: int

    @property
    def location(self) -> Path:
        return self.memory.workspace.root / self.path

    @property
    def is_scoped(self) -> bool:
        return scope_of(self.path) is not None


def startup_files(memory: Memory) -> list[StartupFile]:
    """The scope's files, the common ones and the personal store's. Instructions come before indexes."""
    return sorted([*_at_launch(memory), *personal_files(memory)], key=lambda file: file.tier == "index")


def personal_files(memory: Memory) -> list[StartupFile]:
    from memlint.memory.personal import personal_workspace

    # Finding the project's part of it takes git calls, and most users have none.
    if memory.workspace.stores or not (data_folder() / "personal").is_dir():
        return []
    personal = personal_workspace(memory.workspace)
    return [] if personal.root == memory.workspace.root else _at_launch(personal.memory())


def _at_launch(memory: Memory) -> list[StartupFile]:
    bases = dict.fromkeys([memory.workspace.base, ""])
    loaded = {file.path: file for base in bases for file in memory.host.at_launch(base)}
    return [StartupFile(memory, file.path, file.tier, file.tokens) for file in loaded.values()]
