"""Other forms of a word, in the languages that Snowball has a stemmer for. SQLite stems English itself."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache

from memlint.notes.words import STOP_WORDS

# A word's first letter tells its script. A script with few languages is stemmed in each of them.
_BY_SCRIPT = (
    ("\u0370", "\u03ff", ("greek",)),
    ("\u0400", "\u04ff", ("russian", "serbian")),
    ("\u0530", "\u058f", ("armenian",)),
    ("\u0590", "\u05ff", ("yiddish",)),
    ("\u0600", "\u06ff", ("arabic", "persian")),
    ("\u0900", "\u097f", ("hindi", "nepali")),
    ("\u0b80", "\u0bff", ("tamil",)),
)
_WITH_STOP_WORDS = """catalan czech danish dutch finnish french german hungarian indonesian italian norwegian polish
    portuguese romanian spanish swedish turkish""".split()
_WITHOUT_STOP_WORDS = ("basque", "esperanto", "estonian", "irish", "lithuanian", "serbian", "sesotho")
_ONLY_ENGLISH = frozenset(
    "the and that with this which when from are were they you should must not it be by on to at".split()
)
_LAST_LATIN = "\u024f"
_SAMPLE = 2_000  # words
_BY_CHANCE = 0.03  # the share of any text's words that are some language's stop words
_PLAINLY_ENGLISH = 0.08  # the share of a text's words that are among those


def latin_languages(said: Sequence[str]) -> list[str]:
    """Return which languages in the Latin script, other than English, some lowercase words may be in."""
    sample = said[:_SAMPLE]
    english = sum(map(_ONLY_ENGLISH.__contains__, sample))
    if english > 2 and english >= _PLAINLY_ENGLISH * len(sample):
        return []
    known = _languages_by_stop_word()
    votes = Counter(language for word in set(sample) for language in known.get(word, ()))
    most, english = max(votes.values(), default=0), len(STOP_WORDS.intersection(sample))
    accented = sum(not word.isascii() and max(word) <= _LAST_LATIN for word in sample)
    if accented > english and most < 3:  # too little to go by
        return [*_WITH_STOP_WORDS, *_WITHOUT_STOP_WORDS]
    if 2 * most <= english or most < _BY_CHANCE * len(set(sample)):
        return []
    likely = [language for language, count in votes.items() if 3 * count >= 2 * most]
    return likely if english or most > 5 * _BY_CHANCE * len(set(sample)) else [*likely, *_WITHOUT_STOP_WORDS]


def stems(word: str, latin: Collection[str]) -> list[str]:
    """Return a word's stems in the languages of its script, which for the Latin one are those given."""
    if not word[:1].isalpha() or " " in word:
        return []
    languages = latin if word[0] <= _LAST_LATIN else next((own for a, z, own in _BY_SCRIPT if a <= word[0] <= z), ())
    found = (stem_word(word) for stem_word in map(_stemmer, languages) if stem_word)
    return list(dict.fromkeys(filter(None, found)))


@cache
def _stemmer(language: str) -> Callable[[str], str] | None:
    """Return None for a language that the installed Snowball is too old for."""
    import Stemmer

    return Stemmer.Stemmer(language).stemWord if language in Stemmer.algorithms() else None


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    from stop_words import get_stop_words

    found: dict[str, list[str]] = {}
    for language in _WITH_STOP_WORDS:
        for word in {word.casefold() for word in get_stop_words(language) if len(word) > 1} - STOP_WORDS:
            found.setdefault(word, []).append(language)
    return found
