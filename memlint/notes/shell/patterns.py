"""Matching commands against a pattern such as `git push --force` or `curl * | sh`."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from memlint.notes.shell.command import Command, is_option, unversioned
from memlint.notes.shell.syntax import written_commands

_TAKE_TARGETS = ("make", "gradle", "gradlew", "mvn", "mvnw", "rake", "rm", "kill", "pkill", "killall")  # in any order
_TAKES_NO_VALUE = r"--no-|.*=|--$"


def read_pattern(pattern: str) -> list[Command]:
    """Return the commands that a pattern asks for. It may be written as a prompt shows it, or as a permission is."""
    bare = re.sub(r"^Bash\((.*?)(?::\*)?\)$|^`(.*)`$|^\$ (.*)", lambda found: found[found.lastindex or 0], pattern)
    # `<file>` is a blank to fill, and no redirect.
    return [command for command in written_commands(re.sub(r"<[\w -]+>", "*", bare)) if command.words]


def names_a_program(pattern: Sequence[Command]) -> bool:
    """Return whether a pattern has more than wildcards, with which it would match every command."""
    return any(word.strip("*") for command in pattern for word in (*command.words, *command.variables))


def matches(pattern: Sequence[Command], commands: Sequence[Command]) -> bool:
    """Return whether each command of a pattern is among these, in its order."""
    rest = iter(commands)
    return names_a_program(pattern) and all(any(_is_like(wanted, command) for command in rest) for wanted in pattern)


def _is_like(wanted: Command, command: Command) -> bool:
    """Return whether a command has a pattern's program, subcommand and other words, whatever else it has."""
    return (
        _fits(command.program, wanted.program)
        and all(any(_fits(given, each) for given in command.variables) for each in wanted.variables)
        and all(_has_option(command, word) for word in wanted.arguments if is_option(word))
        and _has_operands(wanted, command)
    )


def _has_option(command: Command, wanted: str) -> bool:
    """Return whether a command has an option, which for `-rf` may be `-f -r`, and for `--env=prod` `--env prod`."""
    options = command.options
    spellings = (*options, *command.arguments, *map("=".join, pairwise(command.arguments)))
    has_each_letter = re.fullmatch(r"-[A-Za-z]{2,3}", wanted) and all(f"-{letter}" in options for letter in wanted[1:])
    return bool(has_each_letter) or any(_fits(given, wanted) for given in spellings)


def _has_operands(wanted: Command, command: Command) -> bool:
    operands = wanted.operands()
    must_come_first = wanted.arguments[:1] == (wanted.subcommand,) and command.program not in _TAKE_TARGETS
    if must_come_first and not any(_fits(word, operands[0]) for word in _possible_subcommands(command)):
        return False
    values = (word.partition("=")[2] if is_option(word) else word for word in command.arguments)
    rest = (value.removeprefix("./").rstrip("/") or value for value in values)
    named = (operand.removeprefix("./").rstrip("/") or operand for operand in operands if operand != "*")
    return all(any(_fits(given, operand) for given in rest) for operand in named)


def _possible_subcommands(command: Command) -> Iterator[str]:
    """Yield the first operand and, since one that follows an option may be its value, the next."""
    for before, word in pairwise(command.words):
        if not is_option(word) and not word.startswith("+"):  # as in `cargo +nightly fmt`
            yield word
            if not is_option(before) or re.match(_TAKES_NO_VALUE, before):
                return


def _fits(word: str, wanted: str) -> bool:
    return wanted in (word, unversioned(word)) or (
        "*" in wanted and fnmatchcase(word, re.sub(r"[?\[]", r"[\g<0>]", wanted))
    )
