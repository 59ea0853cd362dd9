"""Which files a command reads or changes, and whether it only looks around."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from memlint.notes.shell.command import Command, is_unknown

_READERS = frozenset(
    """awk bat cat cmp cut diff egrep file get-content grep head jq less more nl od rg sed select-string sort stat tac
    tail type uniq wc xxd yq""".split()
)
_WITH_A_SCRIPT = ("awk", "egrep", "grep", "jq", "perl", "rg", "sed", "yq")  # which comes before their files
_SCRIPT_OPTIONS = ("-e", "-f", "--expression", "--file", "-pe", "-ne", "-pie")
_WRITERS = ("add-content", "out-file", "set-content", "tee", "touch", "truncate")
_REMOVERS = ("remove-item", "rm", "rmdir", "unlink")
_COPIERS = ("copy-item", "cp", "install", "ln", "mv", "rsync")
_CAN_EDIT = ("sed", "perl", "yq", "awk")
_IN_PLACE = r"--in-?place|-[0-9Ealnprsuwz]*i"
_IDLE = frozenset(
    """[ basename cd column date df dirname du echo env exit false fd find id ls popd printenv printf ps pushd pwd
    read realpath set sleep test tr tree true uname where which whoami""".split()
)
_ASKING = frozenset(
    """blame describe diff get grep help info inspect list log logs ls ls-files ls-tree ps reflog rev-list rev-parse
    shortlog show status view""".split()
)
_ASKING_CMDLET = r"(?:get|select|measure|test|where|sort|format|resolve|write)-"
_ASKING_OPTIONS = {"--help", "--version", "--list", "--show-current"}


def files_changed(command: Command, start: Path) -> Iterator[Path]:
    """Yield the files that a command writes, moves or deletes, in a line that is run in `start`."""
    yield from _located(command.outputs, start, command)
    command = _without_git(command)
    yield from _located(_written_to(command), start, command)
    sources, target = _copied(command)
    for place in _located(target, start, command):
        yield from (
            (place / file.name for file in _located(sources, start, command)) if os.path.isdir(place) else [place]
        )
    yield from _located(_taken(command), start, command)  # what is named comes before what a folder holds
    for taken in _located(_taken(command), start, command):
        yield from (Path(folder, name) for folder, _, names in os.walk(taken) for name in names)


def files_read(command: Command, start: Path) -> Iterator[Path]:
    return _located([*command.inputs, *(_files_of(command) if command.program in _READERS else ())], start, command)


def only_looks(command: Command) -> bool:
    """Return whether a command is of the kind that shows something, and changes nothing."""
    program, operands = command.program, command.operands(("-C", "-c"))
    writes = any(not file.startswith("/dev/") for file in command.outputs) or _written_to(command)
    if writes or program in (*_REMOVERS, *_COPIERS) or "-delete" in command.options or command.head == "go get":
        return False
    is_a_bare_listing = program == "git" and operands in (["branch"], ["remote"], ["tag"])
    asks = not _ASKING.isdisjoint(operands[: 1 if program == "git" else 2]) or command.options & _ASKING_OPTIONS
    return bool(program in _READERS | _IDLE or re.match(_ASKING_CMDLET, program) or is_a_bare_listing or asks)


def _written_to(command: Command) -> list[str]:
    if command.program == "dd":
        return [word[3:] for word in command.arguments if word.startswith("of=")]
    if command.program in _CAN_EDIT and any(re.match(_IN_PLACE, word) for word in command.arguments):
        return _files_of(command)
    return command.operands() if command.program in _WRITERS else []


def _copied(command: Command) -> tuple[list[str], list[str]]:
    """Return what a command copies or moves, and the one place that it goes to."""
    operands = command.operands(["-t"]) if command.program in _COPIERS else []
    folders = [word for option, word in pairwise(command.words) if option == "-t" and command.program != "rsync"]
    return (operands, folders[:1]) if operands and folders else (operands[:-1], operands[1:][-1:])


def _taken(command: Command) -> list[str]:
    """Return the files and folders that a command deletes or moves."""
    return (
        _copied(command)[0] if command.program == "mv" else command.operands() if command.program in _REMOVERS else []
    )


def _without_git(command: Command) -> Command:
    """Return `git mv`, `git rm` and `git restore` as the plain commands whose effect on the files they have."""
    if command.program != "git" or command.options & {"--cached", "--staged"}:
        return command
    verb, *files = command.operands(("-C", "-c", "-s", "--source")) or [""]
    if verb == "checkout" and "--" in command.words:
        verb, files = "restore", list(command.words[command.words.index("--") + 1 :])
    moves = (word for option, word in pairwise(command.words) if option == "-C")
    program = {"mv": "mv", "rm": "rm", "restore": "touch"}.get(verb, "git")
    return Command((program, *files), folder=os.path.join(command.folder, *moves))


def _located(words: Iterable[str], start: Path, command: Command) -> Iterator[Path]:
    """Yield the files that some words name, with `~` and wildcards as the shell reads them."""
    for word in words:
        path = os.path.join(os.path.expanduser(command.folder), os.path.expanduser(word))
        if word and not (is_unknown(word) or is_unknown(path) or word.startswith("/dev/")):
            found = _expanded(path, start) if "*" in word or "?" in word else [path]
            yield from (Path(os.path.realpath(start / each)) for each in found)


def _expanded(pattern: str, folder: Path) -> list[str]:
    from glob import glob

    return glob(pattern, root_dir=folder) or [pattern]


def _files_of(command: Command) -> list[str]:
    # The empty one is the backup suffix that `sed -i` needs on macOS.
    operands = [word for word in command.operands(_SCRIPT_OPTIONS) if word not in ("", "inplace")]
    has_script = command.program in _WITH_A_SCRIPT and set(_SCRIPT_OPTIONS).isdisjoint(command.arguments)
    return operands[has_script:]
