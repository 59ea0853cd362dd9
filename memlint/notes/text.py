"""Putting words in messages, and spelling out the characters that a reader can't see."""

import re
from collections.abc import Iterable

from memlint.notes.secrets import mask

# What a reviewer can't see: zero-width and tag characters, direction changes, backspace and escape.
HIDDEN = "\x08\x1b\u180e\u200b\u202a-\u202e\u2060-\u2069\u3164\ufeff\U000e0000-\U000e01ef"
ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff"
JOINERS = "\u200c\u200d\ufe00-\ufe0f"  # as invisible, but emoji and some scripts need them
_UNSAFE = f"[{HIDDEN}\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
SPELT_OUT = r"<U\+[0-9A-F]{4,6}>"


def spell_out(text: str) -> str:
    """Return the text with `<U+200B>` and the like for each character that a terminal would hide or act on."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: f"<U+{ord(match[0]):04X}>", text.replace("\r\n", "\n"))


def on_one_line(text: str) -> str:
    return text.replace("\n", "<U+000A>")


def sanitize(text: str) -> str:
    """Return the text as any reader may get it: with secrets masked, and hidden characters spelt out."""
    return spell_out(mask(text))


def quoted(text: str, limit: int = 80) -> str:
    """Return a user's words in quotes, on one line. Secrets are masked first, since half of one is not recognised."""
    text = " ".join(mask(text).split())
    return f'"{text}"' if len(text) <= limit else f'"{text[:limit].rpartition(" ")[0]}…"'


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 entry" or "2 entries"."""
    return (
        f"{count:,} {noun}" if count == 1 else f"{count:,} {noun[:-1] + 'ies' if noun.endswith('ry') else noun + 's'}"
    )


def join_first(names: list[str], limit: int = 3) -> str:
    """Return the first few names, and how many more there are."""
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """Return a sentence that suggests the name that was probably meant, or "" if none is close."""
    from difflib import get_close_matches

    matches = get_close_matches(word.lower().replace("_", "-"), list(names), n=1)
    return f" Did you mean `{matches[0]}`?" if matches else ""


def short_id(whole: str) -> str:
    """Return as much of a commit's, a session's or a turn's id as is shown."""
    return whole[:8]
