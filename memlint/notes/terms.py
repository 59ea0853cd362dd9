"""Words as numbers: stemmed, and without those that carry no meaning."""

from collections.abc import Callable
from functools import cache
from zlib import crc32

from memlint.notes.words import STOP_WORDS, words

NEGATIONS = frozenset({"not", "never", "no", "cannot", "avoid", "dont"})
FILLERS = STOP_WORDS | {"always", "ca", "wo", "longer"}  # "ca not", "wo not", "no longer"


class Vocabulary(dict[str, int]):
    """Word -> number, 0 for a word that doesn't count. As a dict, it can be mapped at C speed."""

    def __init__(self, reduce: Callable[[str], str]) -> None:
        self._reduce = reduce

    def __missing__(self, word: str) -> int:
        self[word] = number = crc32(self._reduce(word).encode())
        return number


def stem(word: str) -> str:
    if word in FILLERS:
        return ""
    return "not" if word in NEGATIONS else _stemmer()(word)


term_of = Vocabulary(stem).__getitem__


def terms(text: str) -> list[int]:
    return list(filter(None, map(term_of, words(text))))


@cache
def _stemmer() -> Callable[[str], str]:
    import Stemmer

    stem_word: Callable[[str], str] = Stemmer.Stemmer("english", 0).stemWord
    return stem_word
