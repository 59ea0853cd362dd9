"""From any text to what FTS5 stores, and from anything typed to a query that FTS5 accepts.

FTS5's own tokenizers find no word inside a run of Chinese, stem only English, and its query syntax rejects `src/a.py`
and `don't`. So a table is made with `TOKENIZER`, filled with `indexable(text)`, and asked `any_of(terms(typed))`.

The archive's index outlives an upgrade, so a change to either needs a new `_FILE` in `searching/turn_index.py`.
"""

import re
from collections.abc import Collection, Iterable

from memlint.notes.words import STOP_WORDS, UNSPACED, fold, spaced, words
from memlint.recall.languages import latin_languages, stems

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* M* N*'"
MAX_TERMS = 64
MAX_QUERY_CHARS = 10_000
# What a lesson forbids, or the occasion that it is for.
WARNING = (
    r"\b(?:never|don'?t|not?|avoid|instead of|rather than|before|after|when|whenever|without)\b"
    r"((?:[^.;\n—]|[.;](?=\S)|\n(?!\n)){1,90})"
)

_HUMP = r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))"  # a capital that starts a word inside an identifier
# One ideograph may start a stored pair, and a Korean word takes its particles as suffixes.
_OPEN_ENDED = "[\u3040-\u30ff\u3400-\u9fff]|[\uac00-\ud7a3]+"
_LAST_OF_A_RUN = f"(?<=[{UNSPACED}])[{UNSPACED}](?![{UNSPACED}])"  # which starts no pair
_STEM_MARK = "0"  # after a stem, so that it is taken for no word, and SQLite leaves it as it is
_QUOTED = r'(?:^|(?<=\s))"([^"]+)"(?![^\s.,;:!?])|[“„«「]([^“”«»「」]+)[”“»」]'


def languages_in(text: str) -> list[str]:
    """Return the languages to index a text in. Its index must ask in them too."""
    return latin_languages(words(text[:MAX_QUERY_CHARS]))


def indexable(text: str, languages: Collection[str] = ()) -> str:
    """Return the text's words, the parts of its camelCase names, and the stems of what isn't English."""
    humped = [name for name in re.findall(r"[A-Za-z0-9]{4,}", text) if not (name.islower() or name.istitle())]
    parts = [split for name in humped if (split := split_humps(name)) != name]
    ends = [] if text.isascii() else re.findall(_LAST_OF_A_RUN, text)
    written = spaced(" ".join([text, *parts, *ends]).replace("\0", " "))
    if written.isascii() and not languages:
        return written
    foreign = (word for word in written.split() if languages or not word.isascii())
    return " ".join([written, *(stem + _STEM_MARK for word in foreign for stem in stems(word, languages))])


def split_humps(text: str) -> str:
    return re.sub(_HUMP, r" \g<0>", text)


def terms(typed: str) -> list[str]:
    """Return what to look for: each word that says something, and each path, flag or identifier as a phrase.

    A phrase is its words with spaces between. Stop words count only when nothing else was typed.
    """
    found: dict[str, None] = {}
    chunks = typed[:MAX_QUERY_CHARS].replace("\0", " ").split()
    for chunk in chunks:
        for spelling in dict.fromkeys((chunk, split_humps(chunk))):
            parts = words(spelling)
            if telling := [part for part in parts if part not in STOP_WORDS]:
                found |= dict.fromkeys(telling if "'" in chunk or "’" in chunk else [" ".join(parts), *telling])
    return list(found or dict.fromkeys(words(" ".join(chunks))))[:MAX_TERMS]


def phrase(typed: str) -> str:
    """Return all that was typed as one term."""
    return fold(typed[:MAX_QUERY_CHARS].replace("\0", " "))


def quoted_phrases(typed: str) -> list[str]:
    """Return the phrases in quotes. One quoted word among others is more likely from an error message."""
    quoted = [found[found.lastindex or 0] for found in re.finditer(_QUOTED, typed[:MAX_QUERY_CHARS])]
    meant = (text for text in quoted if " " in text or not text.isascii() or phrase(text) == phrase(typed))
    return list(filter(None, map(phrase, meant)))[:MAX_TERMS]


def as_written(term: str) -> str:
    """Return one term in FTS5's syntax. Words hold no quotes, so nothing in them needs escaping."""
    return f'"{term}"'


def forms(term: str, languages: Collection[str] = ()) -> list[str]:
    """Return a query for the term, and one for each of its stems."""
    if term.isascii() and not languages:
        return [as_written(term)]
    if re.fullmatch(_OPEN_ENDED, term):
        return [f"{as_written(term)}*"]
    return [as_written(term), *(as_written(stem + _STEM_MARK) for stem in stems(term, languages))]


def expression(term: str, languages: Collection[str] = ()) -> str:
    """Return a query for a term in any of its forms."""
    return f"({' OR '.join(forms(term, languages))})"


def any_of(wanted: Iterable[str], languages: Collection[str] = ()) -> str:
    """Return a query for rows that hold any of the terms. With none, it matches nothing."""
    return " OR ".join(expression(term, languages) for term in wanted) or '""'


def all_of(wanted: Iterable[str]) -> str:
    return " AND ".join(map(expression, wanted)) or '""'
