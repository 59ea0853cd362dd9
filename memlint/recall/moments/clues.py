"""What to look for in the notes, given an action."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from memlint.notes.shell.command import Command
from memlint.notes.triggers import COLOUR
from memlint.notes.words import STOP_WORDS, fold, words
from memlint.recall.moments.action import Action, effective_commands, project_paths
from memlint.recall.query import split_humps
from memlint.storage.layer import Layer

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
_WEIGHT_OF_ALL, _WEIGHT_OF_A_FAILURE = 40, 60  # at most


def clues_of(action: Action, checkout: Layer) -> Clues:
    """Return the terms of an action in a project. One that comes in two ways counts as it came first."""
    commands = effective_commands(action)[:_MOST_COMMANDS]
    share = 1 if action.failure is None else _OF_A_FAILED_COMMAND
    paths = project_paths(checkout, action.changed[:_MOST_FILES])
    said = [" ".join([*command.variables, *command.words]) for command in commands]
    texts = [_ends(re.sub(COLOUR, "", action.failure or action.new_text)), *map(_ends, said)]
    text, *said = (text.replace(f"{checkout.root}/", "") for text in texts)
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
    clues.pop("", None)
    # A long text shares words with many notes, and so must share more with one.
    scale = min(1, (_WEIGHT_OF_ALL if action.failure is None else _WEIGHT_OF_A_FAILURE) / (sum(clues.values()) or 1))
    return {term: weight * scale for term, weight in clues.items()}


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
