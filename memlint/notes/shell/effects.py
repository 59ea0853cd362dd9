"""Which files a command reads or changes, and whether it only looks around."""

import os
import re
from itertools import islice
from pathlib import Path

from memlint.notes.shell.command import Command

_MAX_FILES = 1000  # of one command
_READERS = frozenset(
    """awk bat cat cmp cut diff egrep file get-content grep head jq less more nl od rg sed select-string sort stat tac
    tail type uniq wc xxd yq""".split()
)
_WITH_A_SCRIPT = ("awk", "egrep", "grep", "jq", "perl", "rg", "sed", "yq")  # which comes before their files
_SCRIPT_OPTIONS = ("-e", "-f", "--expression", "--file", "-pe", "-ne", "-pie")
_WRITERS = ("add-content", "out-file", "set-content", "tee", "touch", "truncate")
_REMOVERS = ("remove-item", "rm", "rmdir", "unlink")
_COPIERS = ("copy-item", "cp", "install", "ln", "mv", "rsync")
_IN_PLACE = ("sed", "perl", "yq", "awk")
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree")
_IDLE = frozenset(
    """[ basename cd column date df dirname du echo env exit false fd find id ls popd printenv printf ps pushd pwd
    read realpath set sleep test tr tree true uname where which whoami""".split()
)
_ASKING = frozenset(
    """blame describe diff get grep help info inspect list log logs ls ls-files ls-tree ps reflog rev-list rev-parse
    shortlog show status version view""".split()
)
_ASKING_CMDLET = r"(?:get|select|measure|test|where|sort|format|resolve|write)-"
_ASKING_OPTIONS = {"--help", "--version", "--list", "--show-current"}


def files_changed(command: Command, start: Path) -> list[Path]:
    """Return the files that a command writes, moves or deletes, in a line that is run in `start`."""
    command = _without_git(command)
    changed = _located(_written_to(command), start, command)
    if command.program in _COPIERS and len(operands := command.operands()) > 1:
        *sources, target = _located(operands, start, command)
        changed += [target / source.name for source in sources] if os.path.isdir(target) else [target]
    for taken in _located(_taken(command), start, command):
        inside = (Path(folder, name) for folder, _, names in os.walk(taken) for name in names)
        changed += [taken, *islice(inside, _MAX_FILES)]
    return changed


def files_read(command: Command, start: Path) -> list[Path]:
    return _located([*command.inputs, *(_files_of(command) if command.program in _READERS else ())], start, command)


def only_looks(command: Command) -> bool:
    """Return whether a command is of the kind that shows something, and changes nothing."""
    program, operands = command.program, command.operands(_GIT_VALUED)
    if _written_to(command) or "-delete" in command.options:
        return False
    is_a_bare_listing = program == "git" and operands in (["branch"], ["remote"], ["tag"])
    asks = not _ASKING.isdisjoint(operands[: 1 if program == "git" else 2]) or command.options & _ASKING_OPTIONS
    return bool(
        program in _READERS or program in _IDLE or re.match(_ASKING_CMDLET, program) or is_a_bare_listing or asks
    )


def _written_to(command: Command) -> list[str]:
    if command.program == "dd":
        named = [word[3:] for word in command.arguments if word.startswith("of=")]
    elif command.program in _WRITERS:
        named = command.operands()
    else:
        named = _files_of(command) if _edits_in_place(command) else []
    return [file for file in (*command.outputs, *named) if not file.startswith("/dev/")]


def _taken(command: Command) -> list[str]:
    """Return the files and folders that a command deletes or moves."""
    operands = command.operands()
    return operands[:-1] if command.program == "mv" else operands if command.program in _REMOVERS else []


def _without_git(command: Command) -> Command:
    """Return `git mv` and `git rm` as the plain commands, whose effect on the files they have."""
    operands = command.operands(_GIT_VALUED) if command.program == "git" and "--cached" not in command.options else []
    return command._replace(words=tuple(operands)) if operands[:1] in (["mv"], ["rm"]) else command


def _located(words: list[str], start: Path, command: Command) -> list[Path]:
    """Return the files that some words name, with `~` and wildcards as the shell reads them."""
    folder, found = start / os.path.expanduser(command.folder), list[str]()
    for word in map(os.path.expanduser, filter(None, words[:_MAX_FILES])):
        found += _expanded(word, folder) if "*" in word or "?" in word else [word]
    return [Path(os.path.realpath(folder / word)) for word in found[:_MAX_FILES]]


def _expanded(pattern: str, folder: Path) -> list[str]:
    from glob import iglob

    return list(islice(iglob(pattern, root_dir=folder), _MAX_FILES)) or [pattern]


def _edits_in_place(command: Command) -> bool:
    return command.program in _IN_PLACE and not command.options.isdisjoint(("-i", "--in-place", "--inplace"))


def _files_of(command: Command) -> list[str]:
    # The empty one is the backup suffix that `sed -i` needs on macOS.
    operands = [word for word in command.operands(_SCRIPT_OPTIONS) if word not in ("", "inplace")]
    has_script = command.program in _WITH_A_SCRIPT and set(_SCRIPT_OPTIONS).isdisjoint(command.arguments)
    return operands[has_script:]
