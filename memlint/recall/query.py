"""From any text to what FTS5 stores, and from anything typed to a query that FTS5 accepts.

FTS5's own tokenizers find no word inside a run of Chinese, and its query syntax rejects `src/a.py` and `don't`. So
a table is made with `TOKENIZER`, filled with `indexable(text)`, and asked `any_of(terms(typed))`.

The archive's index outlives an upgrade, so a change to either needs a new `_FILE` in `searching/turn_index.py`.
"""

import re
from collections.abc import Iterable

from memlint.notes.words import STOP_WORDS, spaced, words

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* M* N*'"
MAX_TERMS = 64
MAX_QUERY_CHARS = 10_000

_HUMP = r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))"  # a capital that starts a word inside an identifier
# One ideograph may start a stored pair, and a Korean word takes its particles as suffixes.
_OPEN_ENDED = "[\u3040-\u30ff\u3400-\u9fff]|[\uac00-\ud7a3]+"


def indexable(text: str) -> str:
    """Return the text's words, and then the parts of its camelCase names: `parse header` finds `parseHeader`."""
    humped = [name for name in re.findall(r"[A-Za-z0-9]{4,}", text) if not (name.islower() or name.istitle())]
    parts = [split for name in humped if (split := split_humps(name)) != name]
    return spaced(" ".join([text, *parts]).replace("\0", " "))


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


def expression(term: str) -> str:
    """Return one term in FTS5's syntax. Words hold no quotes, so nothing in them needs escaping."""
    return f'"{term}"*' if not term.isascii() and re.fullmatch(_OPEN_ENDED, term) else f'"{term}"'


def any_of(wanted: Iterable[str]) -> str:
    """Return a query for rows that hold any of the terms. With none, it matches nothing."""
    return " OR ".join(map(expression, wanted)) or '""'
