"""Matching commands against a pattern such as `git push --force` or `curl * | sh`."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile

from memlint.notes.shell.command import PLAIN_WORD, Command, is_option, unversioned
from memlint.notes.shell.syntax import written_commands

# After these come targets or packages, in any order, and no further subcommand.
_TAKE_A_LIST = frozenset(
    """add delete get gradle gradlew install kill killall make mvn mvnw pkill rake remove restart rm start stop
    uninstall update upgrade""".split()
)
_TAKES_NO_VALUE = r"--(?:no-|force|hard|all|amend|delete|global|yes|$)|.*="
_SAME = {
    "git commit": {"-n": "--no-verify"},
    "git push": {"-f": "--force"},
    "npm i": {"i": "install"},
    "pnpm i": {"i": "install"},
    "rm": {"--force": "-f", "--recursive": "-r", "-R": "-r"},
}
_DECORATED = r"Bash\((.*?)(?::\*)?\)|`(.*)`|\$ (.*)|(.*) (?:\.\.\.|…)"


def read_pattern(pattern: str) -> list[Command]:
    """Return the commands that a pattern asks for."""
    return list(written_commands(undecorated(pattern)))


def undecorated(pattern: str) -> str:
    """Return a pattern as plain shell. It may be written as a prompt shows it, or as a permission is."""
    bare = found[found.lastindex or 0] if (found := re.fullmatch(_DECORATED, pattern)) else pattern
    # `<file>` is a blank to fill, and no redirect. `*--force*` means any program with that option.
    return re.sub(r"^\*(?=-)", "* ", re.sub(r"<[\w -]+>", "*", bare))


def names_a_program(pattern: Sequence[Command]) -> bool:
    """Return whether a pattern has more than wildcards, with which it would match every command."""
    return any(word.strip("./*") for own in pattern for word in (*own.words, *own.variables, *own.outputs))


def matches(pattern: Sequence[Command], commands: Sequence[Command]) -> bool:
    """Return whether each command of a pattern is among these, in its order."""
    rest = iter(commands)
    return names_a_program(pattern) and all(any(_is_like(wanted, command) for command in rest) for wanted in pattern)


def _is_like(wanted: Command, command: Command) -> bool:
    """Return whether a command has a pattern's program, subcommands and all else, whatever more it has."""
    if wanted.words and not (command.words and _has_program(wanted, command)):
        return False
    wanted, command = _respelt(wanted), _respelt(command)
    return (
        wanted.operators <= command.operators
        and _has_each(wanted.variables, command.variables)
        and _has_each(wanted.outputs, command.outputs)
        and all(_has_option(command, word) for word in wanted.arguments if is_option(word))
        and _has_subcommands(wanted, command)
        and _has_operands(wanted, command)
    )


def _has_program(wanted: Command, command: Command) -> bool:
    """A folder or a version counts if the pattern gives one. `python3` is only `python`."""
    path = posixpath.normpath(wanted.words[0])
    if "/" in path:
        given = posixpath.normpath(posixpath.join(command.folder, command.words[0]))
        return "/" in command.words[0] + command.folder and (_fits(given, path) or _fits(given, f"*/{path}"))
    if wanted.program != path.lower() and re.search(r"2$|\d\.\d+$", path):
        return posixpath.basename(command.words[0]).startswith(path)
    return _fits(command.program, wanted.program)


def _respelt(command: Command) -> Command:
    """Return a command with the commonest short forms spelt one way."""
    same = _SAME.get(command.head) or _SAME.get(command.program, {})
    return command._replace(words=tuple(same.get(word, word) for word in command.words))


def _has_option(command: Command, wanted: str) -> bool:
    """Return whether a command has an option, which for `-rf` may be `-f -r`, and for `--env=prod` `--env prod`."""
    options = command.options
    spellings = (*options, *command.arguments, *map("=".join, pairwise(command.arguments)))
    has_each_letter = re.fullmatch(r"-[A-Za-z]{2,3}", wanted) and all(f"-{letter}" in options for letter in wanted[1:])
    return bool(has_each_letter) or any(_fits(given, wanted) for given in spellings)


def _has_subcommands(wanted: Command, command: Command) -> bool:
    """Return whether the plain words that a pattern starts with are the command's first operands."""
    at, before = 0, command.program
    for word in takewhile(lambda word: re.fullmatch(PLAIN_WORD, word), wanted.arguments):
        if before in _TAKE_A_LIST:
            break
        at, before = next((n for n in _next_operands(command.words, at) if _fits(command.words[n], word)), 0), word
        if not at:
            return False
    return True


def _next_operands(words: Sequence[str], after: int) -> Iterator[int]:
    """Yield the place of the next operand and, since one that follows an option may be its value, of the next."""
    for at in range(after + 1, len(words)):
        if not is_option(words[at]) and not words[at].startswith("+"):  # as in `cargo +nightly fmt`
            yield at
            if not is_option(words[at - 1]) or re.match(_TAKES_NO_VALUE, words[at - 1]):
                return


def _has_operands(wanted: Command, command: Command) -> bool:
    """Return whether a command has a pattern's operands in their order, and each long option's own value."""
    valued = (pair for pair in pairwise(wanted.arguments) if pair[0].startswith("--") and not is_option(pair[1]))
    if not all(re.match(_TAKES_NO_VALUE, pair[0]) or _has_option(command, "=".join(pair)) for pair in valued):
        return False
    rest = (word.partition("=")[2] if is_option(word) else word for word in command.arguments)
    return all(_has_each([operand], rest) for operand in wanted.operands() if operand != "*")


def _has_each(wanted: Iterable[str], given: Iterable[str]) -> bool:
    return all(any(_fits(_bare(word), _bare(each)) for word in given) for each in wanted)


def _bare(path: str) -> str:
    return path.removeprefix("./").rstrip("/") or path


def _fits(word: str, wanted: str) -> bool:
    if "*" in wanted:
        return fnmatchcase(word, re.sub(r"[?\[]", r"[\g<0>]", wanted))
    return wanted in (word, unversioned(word))
