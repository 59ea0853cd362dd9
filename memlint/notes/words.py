"""Words in any script."""

import re
import unicodedata

STOP_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being below between both
    but by can could did do does doing done down during each even few for from further had has have having he her
    here hers him his how i if in into is it its itself just ll let may me might more most must my of off on once
    only or other our ours out over own re s same shall she should so some such than that the their theirs them
    then there these they this those through to too under until up us ve very via was we were what when where
    which while who whom why will with would you your yours d m""".split()
)
# Scripts that put no spaces between words: kana, Han, Thai.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\u0e00-\u0e7f"
BREAK = "\0"  # survives `spaced`, to mark where a statement ends
_ASCII_SEPARATORS = bytes(byte if byte > 127 or byte == 0 or chr(byte).isalnum() else 32 for byte in range(256))


def words(text: str) -> list[str]:
    """Return the words in lowercase. Text in a script without spaces comes as overlapping pairs of characters."""
    return spaced(text).split()


def spaced(text: str) -> str:
    """Return the text in lowercase, with only spaces between its words."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
        text = re.sub(r"[^\x00-\x7f]+", lambda run: _split_run(run[0]), text)
    text = text.casefold().replace("n't", " not")
    return text.encode(errors="replace").translate(_ASCII_SEPARATORS).decode()


def _split_run(run: str) -> str:
    if not run.isalpha():
        run = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in run)
    if run.isspace() or max(run) < "\u0e00":
        return run
    return re.sub(f"[{UNSPACED}]+", lambda match: f" {' '.join(_pairs(match[0]))} ", run)


def _pairs(characters: str) -> list[str]:
    return [characters[i : i + 2] for i in range(max(1, len(characters) - 1))]


def fold(name: str) -> str:
    """Return a name without the case, separators and composition that vary between its spellings."""
    return " ".join(words(name))


def slugify(text: str, limit: int = 60) -> str:
    """Return a file name for the text, in its own script."""
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in unicodedata.normalize("NFC", text))
    slug = "-".join("".join(kept).lower().split())
    return slug if len(slug) <= limit else slug[: limit + 1].rpartition("-")[0] or slug[:limit]


def estimate_tokens(text: str) -> int:
    """Return about how many tokens a text takes: one for four bytes of UTF-8, in English and in Chinese alike."""
    return (len(text.encode(errors="replace")) + 3) // 4
