"""All that a line of shell runs: what is written, and what `sudo`, `bash -c` and their like run in turn."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from memlint.notes.shell.command import Command, is_option
from memlint.notes.shell.syntax import written_commands

_MAX_DEPTH = 8
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh", "fish")
# Each program that runs the rest of its arguments, with its own options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("builtin", "command", "exec", "nohup", "setsid", "stdbuf", "time", "source", "."), ""),
    **dict.fromkeys(("sudo", "doas"), "-u -g -h -p -C -D -R -T -U --user --group"),
    **dict.fromkeys(("npx", "bunx", "pnpx", "npm exec", "pnpm exec", "pnpm dlx", "yarn dlx"), "-p --package"),
    **dict.fromkeys(("uvx", "uv run"), "-p --python --from --with --project --directory --group --extra --package"),
    **dict.fromkeys(("bundle exec", "hatch run", "pdm run", "pipenv run", "pipx run", "poetry run"), ""),
    **dict.fromkeys(("nice", "watch", "conda run"), "-n --name"),
    **dict.fromkeys(("python", "node", "ruby", *_SHELLS), "-X -W -o"),
    "env": "-u -C",
    "timeout": "-s -k",
    "xargs": "-I -n -P -d -L -s -E -a",
}
# With one of these, what follows is no command.
_RUNS_NOTHING = {"command": {"-v", "-V"}, "python": {"-c"}, "node": {"-e", "-p", "-c", "--check"}, "ruby": {"-e", "-c"}}
_SETTING = r"\w+=|[\d.]+[smhd]?$"  # a variable for `env` or `sudo`, or the time for `timeout`


def commands_run(line: str, folder: str = "") -> list[Command]:
    """Return the line's commands, each followed by those that it runs."""
    return list(_with_inner(written_commands(line, folder), _MAX_DEPTH))


def is_a_wrapper(command: Command) -> bool:
    """Return whether a command does nothing but run others."""
    return command.program != "find" and any(_inner(command))


def _with_inner(commands: Iterable[Command], depth: int) -> Iterator[Command]:
    for command in commands:
        yield command
        if depth:
            yield from _with_inner(_inner(command), depth - 1)


def _inner(command: Command) -> Iterable[Command]:
    program, arguments = command.program, command.arguments
    if program == "eval":
        return written_commands(" ".join(arguments), command.folder)
    if program in _SHELLS and ("-c" in command.options or not command.operands()):
        script = command.operands([word for word in arguments if re.fullmatch(r"-[a-z]*o", word)])[:1]
        script = script or [command.stdin_text]
        return written_commands(script[0], command.folder)
    if program == "find":
        starts = (at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir"))
        run = (takewhile(lambda word: word not in (";", "+"), arguments[start:]) for start in starts)
        return (Command(tuple(words), folder=command.folder) for words in run)
    return _wrapped(command)


def _wrapped(command: Command) -> list[Command]:
    program, rest = command.program, command.arguments
    if rest and f"{program} {rest[0]}" in _WRAPPERS:
        program, rest = f"{program} {rest[0]}", rest[1:]
    if program not in _WRAPPERS:
        return []
    valued = _WRAPPERS[program].split()
    for at, word in enumerate(rest):
        if word in _RUNS_NOTHING.get(program, ()):
            break
        if not (is_option(word) or re.match(_SETTING, word) or (at and rest[at - 1] in valued)):
            variables = (*command.variables, *(setting for setting in rest[:at] if re.match(r"\w+=", setting)))
            return [command._replace(words=rest[at:], variables=variables, inputs=(), outputs=())]
    return []
