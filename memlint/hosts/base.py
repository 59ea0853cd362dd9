"""What memlint needs to know of a host: the program that runs the agent. It takes paths, and returns records."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from memlint.hosts.events import Hooks
    from memlint.hosts.settings import Settings
    from memlint.hosts.turns import Transcripts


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
    skills: str
    stamps: tuple[str, ...]  # the fields that it adds to a note
    session_stamp: str  # the one that names the session
    edit_stamp: str  # the one that dates its last edit


class Limits(NamedTuple):
    index_lines: int
    index_units: int  # UTF-16 code units
    import_hops: int
    reply_units: int  # of one hook's answer
    tool_bytes: int  # of one MCP tool's result


class Host(Protocol):
    """The three properties import their modules on first use, since each hook needs only some."""

    name: str
    files: Files
    limits: Limits
    session_trailer: str  # in a commit message
    session_variable: str  # in the environment of the agent's commands
    shells: tuple[str, ...]  # the names of its tools that run a command
    editing_tools: tuple[str, ...]
    own_tags: tuple[str, ...]  # around text that it injects, which a note must not imitate

    def user_instructions(self) -> list[Path]:
        """Return the user's own instruction file, and then their rule files. They may not exist."""

    @property
    def hooks(self) -> "Hooks": ...

    @property
    def settings(self) -> "Settings": ...

    @property
    def transcripts(self) -> "Transcripts": ...
