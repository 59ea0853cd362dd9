"""One program with its arguments."""

import re
from collections.abc import Collection
from typing import NamedTuple

PLAIN_WORD = r"[a-z][a-z0-9:_*-]*"
_CLUSTER = r"-(?:[A-HJ-Za-ln-z]{0,5}[Im](?=\w{3})|[A-Za-z]{1,6}(?![a-z]))"  # a value may stick to `-m` and `-I`


class Command(NamedTuple):
    words: tuple[str, ...]  # the program first, without their quotes. A bare redirect has none
    variables: tuple[str, ...] = ()  # each NAME=value that is set for it
    folder: str = ""  # in which it runs, after any `cd`
    inputs: tuple[str, ...] = ()  # files that are redirected to it
    outputs: tuple[str, ...] = ()  # and from it
    stdin_text: str = ""  # its here-document
    operators: frozenset[str] = frozenset()  # "|" if it reads from a pipe, and "&" if it runs in the background

    @property
    def program(self) -> str:
        """Its name in one spelling: `python` for `.venv/bin/python3.12`."""
        name = re.split(r"[/\\]", self.words[0])[-1].lower() if self.words else ""
        return unversioned(name.removesuffix(".exe"))

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    @property
    def options(self) -> set[str]:
        """Its options without their values, and each letter of `-rf` as one more."""
        given = {word.partition("=")[0] for word in self.arguments if is_option(word)}
        clusters = (found[0] for word in given if (found := re.match(_CLUSTER, word)))
        return given | {f"-{letter}" for cluster in clusters for letter in cluster[1:]}

    @property
    def subcommand(self) -> str:
        """Its first operand, if that is a plain word."""
        return next((word for word in self.operands()[:1] if re.fullmatch(PLAIN_WORD, word)), "")

    @property
    def head(self) -> str:
        """What it does, without what it does that to: `git push`."""
        return f"{self.program} {self.subcommand}".strip()

    def operands(self, valued: Collection[str] = ()) -> list[str]:
        """Return the arguments that are neither options nor the values of the `valued` ones."""
        after = zip(self.words, self.arguments, strict=False)
        return [word for before, word in after if not is_option(word) and before not in valued]


def is_option(word: str) -> bool:
    return len(word) > 1 and word[0] == "-"


def unversioned(program: str) -> str:
    return re.sub(r"^(python|pip)[\d.]+$", r"\1", program)


def is_unknown(path: str) -> bool:
    """Return whether a path starts with a variable or a command's output, so that it could be anywhere."""
    return path.startswith(("$", "`"))
