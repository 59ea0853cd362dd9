"""Other forms of a word, in the languages that Snowball has a stemmer for. SQLite stems English itself."""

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
_SURE = 3  # stop words
_SAMPLE = 2_000  # words
_BY_CHANCE = 0.03  # the share of any text's words that are some language's stop words
_PLAINLY_ENGLISH = 0.08  # the share of a text's words that are among those


def latin_languages(said: Sequence[str]) -> list[str]:
    """Return which languages in the Latin script, other than English, some lowercase words may be in."""
    sample = said[:_SAMPLE]
    english = sum(map(_ONLY_ENGLISH.__contains__, sample))
    if english > 2 and english >= _PLAINLY_ENGLISH * len(sample):
        return []
    distinct, stop_words = set(sample), _stop_words()
    votes = {language: distinct & own - STOP_WORDS for language, own in stop_words.items()}
    best = max(votes, key=lambda language: len(votes[language]))
    most, english = len(votes[best]), len(distinct & STOP_WORDS - stop_words[best])
    accented = sum(not word.isascii() and max(word) <= _LAST_LATIN for word in distinct)
    if accented and 2 * accented >= english and most < _SURE:
        return [*_WITH_STOP_WORDS, *_WITHOUT_STOP_WORDS]
    # Names and abbreviations of two or three letters are some language's stop words by chance.
    is_evident = most >= _SURE or (most == 2 and not english) or any(len(word) > 5 for word in votes[best])
    if not is_evident or 2 * most <= english or most < _BY_CHANCE * len(distinct):
        return []
    likely = [language for language, found in votes.items() if 3 * len(found) >= 2 * most]
    return likely if english or most > 5 * _BY_CHANCE * len(distinct) else [*likely, *_WITHOUT_STOP_WORDS]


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
def _stop_words() -> dict[str, set[str]]:
    """Return each language's stop words, without the longer ones that are English too."""
    from stop_words import get_stop_words

    english = {word for word in get_stop_words("english") if len(word) > 3}
    listed = {language: map(str.casefold, get_stop_words(language)) for language in _WITH_STOP_WORDS}
    return {
        language: {word for word in own if len(word) > 1 or word in STOP_WORDS} - english
        for language, own in listed.items()
    }
