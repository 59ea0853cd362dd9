"""What to look for in the notes, given an action; and what kind of action it is."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

from memlint.notes.shell.command import Command
from memlint.notes.shell.effects import only_looks
from memlint.notes.triggers import COLOUR
from memlint.notes.words import STOP_WORDS, fold, words
from memlint.recall.moments.action import Action, inside
from memlint.recall.query import split_humps

Clues = dict[str, float]  # each term, and how much it says about the action

_READ = 2_000  # characters, at each end of a long text
_MOST_NAMES, _MOST_PAIRS, _MOST_COMMANDS, _MOST_FILES = 80, 60, 10, 5
# What a term counts for, against a name in the command, the new text or the output.
_HEAD = 2.0  # the program, alone and with its subcommand
_OPTION = 1.3
_PAIR = 0.8  # two words in a row
_FILE_NAME = 0.7
_OF_A_FAILED_COMMAND = 0.5
_FOLDER = 0.3
_CHECKS = (
    r"(?i)\b(?:build|clippy|\w*check|\w*compile\w*|\w*lint|fmt|jest|mypy|phpunit|pyright|restore|rspec|ruff|\w*tests?"
    r"|tsc|vet)\b(?!/)"
)
_SLIP = (
    r"(?i)no such file|not found|cannot find|syntax ?error|unexpected (?:token|indent)|is not defined|does not exist in"
    r"|expected ?$|unknown (?:option|revision|command)|invalid (?:option|object)|unrecognized|did not match|usage:"
    r"|unresolved reference|undefined:"
)


def clues_of(action: Action, root: Path) -> Clues:
    """Return the terms of an action in a project. One that comes in two ways counts as it came first."""
    commands = doing(action)[:_MOST_COMMANDS]
    share = 1 if action.failure is None else _OF_A_FAILED_COMMAND
    paths = inside(root, action.changed[:_MOST_FILES])
    said = [" ".join([*command.variables, *command.words]) for command in commands]
    texts = [_ends(re.sub(COLOUR, "", action.failure or action.new_text)), *map(_ends, said)]
    text, *said = (text.replace(f"{root}/", "") for text in texts)
    weighted = [
        *((term, weight * share) for command in commands for term, weight in _heads(command)),
        *_names(" ".join(path.rpartition("/")[2] for path in paths), _FILE_NAME),
        *_names(text, 1),
        *_names(" ".join(said), share),
        *_names(" ".join(paths), _FOLDER),
        *_pairs(text.split("\n"), _PAIR),
        *_pairs(said, _PAIR * share),
    ]
    clues: Clues = {}
    for term, weight in weighted:
        clues.setdefault(term, weight)
    return {term: weight for term, weight in clues.items() if term}


def circumstances(action: Action) -> dict[str, bool]:
    """Return what makes a lesson more or less likely to apply, whatever the notes say."""
    commands, has_failed = doing(action), action.failure is not None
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
    return bool(output and re.search(_SLIP, _ends(output)))


def doing(action: Action) -> list[Command]:
    """Return the commands that do something themselves: not memlint, nor those that look around or run another."""
    if not action.commands:
        return []
    from memlint.notes.shell.running import is_a_wrapper

    others = (command for command in action.commands if command.program != "memlint")
    return [command for command in others if not (only_looks(command) or is_a_wrapper(command))]


def _heads(command: Command) -> Iterator[tuple[str, float]]:
    yield from ((fold(name), _HEAD) for name in (command.program, command.head))
    options = (words(word) for word in command.arguments[:_MOST_NAMES] if word.startswith("--"))
    yield from ((" ".join(option), _OPTION) for option in options if len(option) < 4)


def _names(text: str, weight: float) -> Iterable[tuple[str, float]]:
    """Return each name as a phrase, and its words. The folders in a path count for little: all files share them."""
    found: Clues = {}
    for path in re.findall(r"\w[\w./\\:@-]*", text):
        *folders, last = re.split(r"[/\\]", path)
        for part, own in (*((part, weight) for part in last.split(":")), *((f, min(weight, _FOLDER)) for f in folders)):
            for name in (part, *part.split(".")):
                for spelling in map(words, dict.fromkeys((name, split_humps(name)))):
                    for term in filter(_says_something, (" ".join(spelling), *spelling)):
                        found.setdefault(term, own)
        if len(found) >= _MOST_NAMES:
            break
    return found.items()


def _pairs(lines: Iterable[str], weight: float) -> Iterable[tuple[str, float]]:
    pairs = (pair for line in lines for pair in pairwise(words(line)))
    telling = (" ".join(pair) for pair in pairs if not (STOP_WORDS.issuperset(pair) or any(map(str.isdigit, pair))))
    return islice(dict.fromkeys(telling, weight).items(), _MOST_PAIRS)


def _says_something(term: str) -> bool:
    return term not in STOP_WORDS and len(term) > (2 if term.isdigit() else 1)


def _ends(text: str) -> str:
    return (text if len(text) <= 2 * _READ else f"{text[:_READ]}\n{text[-_READ:]}").replace("\0", " ")
