"""How a host is told to call memlint, and where to keep its memory."""

from pathlib import Path
from typing import NamedTuple, Protocol


class Wiring(NamedTuple):
    """What `link` added to a host's settings. It is stored, so that all of it can be taken out again."""

    original: str | None  # the settings file, without memlint
    program: list[str]
    notes: str  # where the host was told to keep its memory
    folders: list[str]  # that the agent was let into
    skills: dict[str, int]  # a checksum of each file that was written


class Settings(Protocol):
    """`root` is a worktree, and `main` the main checkout, which holds the local settings of all worktrees."""

    def install(self, wanted: Wiring) -> tuple[Wiring, str]:
        """Return the wiring with only the folders that are new to `wanted.original`, and the settings' new text."""

    def without_memlint(self, main: Path, wiring: Wiring | None) -> str | None:
        """Return the settings' text with only what others put there, or None if there would be no file."""

    def our_hooks(self, main: Path) -> dict[str, str]:
        """Return memlint's command for each event that calls it. Raises MemlintError for unreadable settings."""

    def hook_problem(self, root: Path, main: Path) -> str | None:
        """Return why the host won't call all of memlint's hooks, or None if it will."""

    def keeps_memory(self, root: Path, main: Path) -> bool:
        """Return whether the host's own memory is switched on."""

    def memory_folder(self, root: Path, main: Path) -> Path | None:
        """Return where the host was told to keep its memory. None if it wasn't, or keeps none."""

    def own_memory_folder(self, main: Path, wiring: Wiring | None) -> Path:
        """Return where the host would keep this project's memory without memlint."""
