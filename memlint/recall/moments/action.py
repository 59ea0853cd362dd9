"""What an agent is about to do, or has just failed at."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from memlint.files import within
from memlint.notes.shell.command import Command
from memlint.notes.shell.effects import files_changed, files_read


class Action(NamedTuple):
    commands: Sequence[Command] = ()
    changed: Sequence[Path] = ()
    read: Sequence[Path] = ()
    new_text: str = ""  # that it puts in a file
    failure: str | None = None  # the output, if it has run and failed


def shell_action(line: str, folder: Path, failure: str | None = None) -> Action:
    """Return what a line of shell does when it is run in a folder."""
    from memlint.notes.shell.running import commands_run  # the hook before an edit needs no grammar

    commands = commands_run(line)
    if failure is not None:
        return Action(commands, failure=failure)
    changed = [file for command in commands for file in files_changed(command, folder)]
    read = [file for command in commands for file in files_read(command, folder)]
    return Action(commands, changed, read, "\n".join(command.fed for command in commands if command.fed))


def inside(root: Path, files: Iterable[Path]) -> list[str]:
    """Return those of the files that are in a folder, as paths from it."""
    return [path for file in files if (path := within(file, root))]
