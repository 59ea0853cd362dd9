"""Leaving out of a text what the agent has loaded from another file. People copy their instructions for each agent."""

import re
from collections.abc import Iterable

_TELLING = 20  # characters, in a block that two files don't share by chance
_FENCED = r"[ \t]*(?P<fence>```|~~~).*\n(?:.*\n)*?(?:[ \t]*(?P=fence).*\n|\Z)"
_BULLET = r"[-*+] .*\n(?:\n*[ \t]+\S.*\n)*"
_PARAGRAPH = r".*\n(?:(?![-*+] |#|[ \t]*(?:```|~~~))[ \t]*\S.*\n)*"
_BLOCK = rf"{_FENCED}|{_BULLET}|(?:#.*|[ \t]*)\n|{_PARAGRAPH}"
# Without these, what stays would read wrongly: code, numbered steps, and a line that introduces the next.
_HOLDS_TOGETHER = r"(?s)```.*|~~~.*|\d+[.)] .*|#.*|.*:"


def without_repeats(text: str, loaded: Iterable[str]) -> str:
    """Return a text less the paragraphs and bullets that are in `loaded`, or nothing if it has no others."""
    known = {_words(block) for other in loaded for block in _blocks(other)}
    blocks = [(block, _words(block)) for block in _blocks(text)]
    if all(words in known or re.fullmatch(r"#.*|@\S+|", words) for _, words in blocks):
        return ""
    repeated = {words for words in known if len(words) >= _TELLING and not re.fullmatch(_HOLDS_TOGETHER, words)}
    return "".join(block for block, words in blocks if words not in repeated).strip()


def _blocks(text: str) -> list[str]:
    return [block[0] for block in re.finditer(_BLOCK, text.replace("\r\n", "\n") + "\n")]


def _words(block: str) -> str:
    return " ".join(block.split())
