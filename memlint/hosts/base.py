"""What memlint needs to know of a host: the program that runs the agent. It takes paths, and returns records."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from memlint.hosts.traits import Traits

if TYPE_CHECKING:
    from memlint.hosts.events import Hooks
    from memlint.hosts.settings import Settings
    from memlint.hosts.transcripts import Transcripts


class Files(NamedTuple):
    """What the host reads in a project, from its root."""

    folder: str  # its own, such as ".tool/"
    instructions: str
    private_instructions: str  # one person's
    at_launch: tuple[str, ...]
    fallbacks: tuple[str, ...]  # read if there is none of those
    rules: str  # a folder of rule files
    loaded_folders: tuple[str, ...]  # in its own folder: it loads every file in these, whatever its name
    index_name: str
    subagent_stores: str  # a part of the path of any store that is a subagent's own
    config: tuple[str, ...]  # they decide which commands and tools the agent runs
    local_settings: str
    stamps: tuple[str, ...]  # the fields that it adds to a note
    session_stamp: str  # the one that names the session
    edit_stamp: str  # the one that dates its last edit


class Limits(NamedTuple):
    index_lines: int
    index_units: int  # UTF-16 code units
    import_hops: int
    tool_bytes: int  # of one MCP tool's result


class Host(Traits):
    """Its folder has a module for each property that it supports, which a hook imports only if it needs it."""

    @property
    def hooks(self) -> "Hooks":
        return cast("Hooks", import_module(f"{self.__module__}.hooks").HOOKS)

    @property
    def settings(self) -> "Settings":
        return cast("Settings", import_module(f"{self.__module__}.settings").SETTINGS)

    @property
    def transcripts(self) -> "Transcripts":
        return cast("Transcripts", import_module(f"{self.__module__}.transcripts").TRANSCRIPTS)
