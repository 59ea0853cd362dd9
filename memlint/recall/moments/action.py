"""What an agent is about to do, or has just failed at."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from memlint.files import read_file, within
from memlint.notes.shell.command import Command
from memlint.notes.shell.effects import files_changed, files_read, only_looks
from memlint.storage.layer import Layer

_MAX_FILES = 1000


class Action(NamedTuple):
    commands: Sequence[Command] = ()
    changed: Sequence[Path] = ()
    read: Sequence[Path] = ()
    new_text: str = ""  # that it puts in a file
    failure: str | None = None  # the output, if it has run and failed


def shell_action(line: str, folder: Path, failure: str | None = None) -> Action:
    """Return what a line of shell does when it is run in a folder."""
    from memlint.notes.shell.running import commands_run  # the hook before an edit needs no grammar

    commands = commands_run(line, folder.as_posix())
    if failure is not None:
        return Action(commands, failure=failure)
    changed = _in_turn(files_changed(command, folder) for command in commands)
    read = _in_turn(files_read(command, folder) for command in commands)
    return Action(commands, changed, read, "\n".join(command.stdin_text for command in commands).strip())


def _in_turn(files: Iterable[Iterable[Path]]) -> list[Path]:
    """Return one file of each command in turn, so that removing a large folder hides no other command's files."""
    return list(islice(filter(None, chain.from_iterable(zip_longest(*files))), _MAX_FILES))


def effective_commands(action: Action) -> list[Command]:
    """Return the commands that do something themselves: not memlint, nor those that look around or run another."""
    if not action.commands:
        return []
    from memlint.notes.shell.running import is_a_wrapper

    others = (command for command in action.commands if command.program != "memlint")
    return [command for command in others if not (only_looks(command) or is_a_wrapper(command))]


def project_paths(checkout: Layer, files: Iterable[Path]) -> list[str]:
    """Return those of the files that are in any worktree of a project, each as a path from that worktree's root."""

    @cache
    def root_of(folder: Path) -> Path:
        if folder == checkout.root or folder == folder.parent:
            return checkout.root
        link = folder / ".git"
        is_a_worktree = os.path.isfile(link) and os.fsencode(checkout.identity / "worktrees") in (
            read_file(link) or b""
        )
        return folder if is_a_worktree or link == checkout.identity else root_of(folder.parent)

    return [path for file in files if len(file.parts) < 100 and (path := within(file, root_of(file.parent)))]
