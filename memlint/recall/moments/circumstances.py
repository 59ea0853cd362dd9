"""What kind of action it is, which makes a lesson more or less likely to apply whatever the notes say."""

import re

from memlint.notes.shell.command import Command
from memlint.recall.moments.action import Action, effective_commands

_READ = 4_000  # characters, at the end of an output
_CHECKS = (
    r"(?i)\b(?:build|clippy|\w*check|\w*compile\w*|\w*lint|fmt|jest|mypy|phpunit|pyright|restore|rspec|ruff|\w*tests?"
    r"|tsc|vet)\b(?!/)"
)
_SLIP = (
    r"(?i)no such file|not found|cannot find|syntax ?error|unexpected (?:token|indent)|is not defined|does not exist in"
    r"|expected ?$|unknown (?:option|revision|command)|invalid (?:option|object)|unrecognized|did not match|usage:"
    r"|unresolved reference|undefined:"
)


def circumstances(action: Action) -> dict[str, bool]:
    commands, has_failed = effective_commands(action), action.failure is not None
    only_checks = bool(commands) and all(map(is_a_check, commands))
    return {
        "command": bool(action.commands) and not has_failed and not action.new_text,
        "check": only_checks and not has_failed,
        "failed check": only_checks and has_failed,
        "slip": is_a_slip(action.failure or ""),
        "edit of a test": any(re.search("(?i)test|spec", file.name) for file in action.changed[:1]),
    }


def is_a_check(command: Command) -> bool:
    """Return whether a command tests, builds or lints."""
    return re.search(_CHECKS, " ".join([command.program, *command.operands()[:2]])) is not None


def is_a_slip(output: str) -> bool:
    """Return whether a failure reads like that of a typing mistake."""
    return bool(output and re.search(_SLIP, output[-_READ:]))
