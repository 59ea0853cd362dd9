"""What a host calls things, where it keeps them, and what it can do."""

import os
from pathlib import Path


class Traits:
    key: str  # its name in `--agent`, and that of its program
    name: str
    folder: str  # of its settings, from the user's home
    folder_variable = ""  # that moves it
    session_variable = ""  # in the environment of the agent's commands
    skills = ".agents/skills"  # from a project's root, or the user's home
    shells: tuple[str, ...] = ()  # the names of its tools that run a command
    editing_tools: tuple[str, ...] = ()
    reading_tools: tuple[str, ...] = ()
    own_tags: tuple[str, ...] = ()  # around text that it injects, which a note must not imitate
    has_hooks = True  # and transcripts
    reads_default_rules = False  # it loads the default host's rule files, each when its paths are touched
    has_sandbox = False  # its commands can write only where it is told
    waits_at_end = True  # for a hook, long enough to sync

    @property
    def hooked_tools(self) -> list[str]:
        """The tools before which a note may be due."""
        return [*self.shells, *self.editing_tools, *self.reading_tools]

    def uses_default_hooks(self, payload: dict[str, object]) -> bool:
        """Return whether it is this host that sent an event to a hook of the default host's."""
        return False

    @property
    def home(self) -> Path:
        return Path(os.environ.get(self.folder_variable) or Path.home() / self.folder)

    @property
    def user_skills(self) -> Path:
        return Path.home() / self.skills

    @property
    def is_installed(self) -> bool:
        import shutil

        return self.home.is_dir() or shutil.which(self.key) is not None
