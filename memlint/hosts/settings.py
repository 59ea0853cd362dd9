"""How a host is told to call memlint, and what it keeps by itself."""

import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from memlint.hosts.events import Json, Moment
from memlint.hosts.payloads import object_at, objects_in, text_at

_OUR_COMMAND = r"(?:.* -m )?memlint hook(?: [\w -]+)?(?:; exit 0)?"
SECONDS = {
    Moment.SESSION_START: 60,
    Moment.SUBAGENT_START: 30,
    Moment.PROMPT: 15,
    Moment.BEFORE_TOOL: 15,
    Moment.AFTER_TOOL: 30,
    Moment.BEFORE_COMPACTION: 30,
    Moment.STOP: 45,
    Moment.SESSION_END: 45,
}

# By file: values to merge into settings that others write too, or the whole text of a file that is memlint's alone.
Additions = dict[Path, Json | str]


class OwnMemory(NamedTuple):
    """What a host remembered by itself."""

    folder: Path
    notes: Mapping[str, bytes] | None = None  # if they are not the folder's files as they stand
    is_common: bool = False  # it is about the user, and no one project


class Obstacle(NamedTuple):
    """Why a host won't run hooks that are in place."""

    message: str  # with what to do
    awaits_trust: bool = False
    is_per_folder: bool = False


class Settings:
    """`program` starts memlint. `root` is a worktree, `main` the main checkout, and `roots` all, that one first."""

    def for_user(self, program: list[str], stores: list[Path], everywhere: bool) -> Additions:
        """Return what the user's own settings need.

        `stores` are the memory repositories outside projects. With `everywhere`, projects that nobody linked count.
        """
        return {}

    def for_project(self, program: list[str], main: Path, notes: Path, folders: list[Path]) -> Additions:
        """Return what one project needs. `notes` is its store, and `folders` are outside it and hold its memory."""
        return {}

    def obstacles(self, root: Path, main: Path) -> Iterator[Obstacle]:
        yield from ()

    def calls_memlint(self, main: Path) -> bool:
        """Return whether the project's own settings have memlint's hooks."""
        return False

    def keeps_memory(self, root: Path, main: Path) -> bool:
        """Return whether the host's own memory is switched on."""
        return True

    def memory_folder(self, root: Path, main: Path) -> Path | None:
        """Return where the host was told to keep its memory. None if it wasn't, or keeps none."""
        return None

    def own_folders(self, roots: list[Path], originals: Mapping[Path, str | None]) -> list[Path]:
        """Return where the host keeps what it remembers here. `originals` are its settings without memlint."""
        return []

    def own_memory(self, roots: list[Path], folder: Path) -> list[OwnMemory]:
        """Return what is in one of those folders."""
        return [OwnMemory(folder)]

    def every_own_folder(self) -> list[Path]:
        """Return each folder in which the host keeps what it remembers of some one project."""
        return []

    def also_loaded(self, root: Path, folder: Path) -> list[Path]:
        """Return the files that a session in a folder starts with, beyond the project's usual instructions."""
        return []

    def known_folders(self) -> list[Path]:
        """Return folders in which the agent has worked, though their transcripts may be gone."""
        return []

    def released_additions(self, record: Json) -> Json:
        """Return what version 1 of the link settings says was merged into the project's settings, hooks aside."""
        return {}


def hook_command(program: list[str], *arguments: str) -> str:
    """Return a command that can't fail: some hosts refuse a tool if its hook does, even for want of the program."""
    return f"{shlex.join([*program, 'hook', *arguments])}; exit 0"


def our_handlers(settings: Json) -> Iterator[tuple[str, Json, Json]]:
    """Yield memlint's hooks, whichever install wrote them: each with its event and its group."""
    for event, groups in object_at(settings, "hooks").items():
        for group in objects_in(groups):
            ours = (h for h in objects_in(group.get("hooks")) if re.fullmatch(_OUR_COMMAND, text_at(h, "command")))
            yield from ((event, group, handler) for handler in ours)


def mcp_server(program: list[str], key: str, *arguments: str) -> Json:
    return {"command": program[0], "args": [*program[1:], "mcp", "--agent", key, *arguments]}
