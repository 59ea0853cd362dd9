"""Finding and masking credentials."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from memlint.notes.edits import lowercase_in_place
from memlint.notes.secret_contexts import given_as_secrets
from memlint.notes.secret_formats import Secret, known_formats

_MOST_FOLLOWED = 100  # values in one text, each of which takes a pass over it
_GIVEN_PASSWORD = r"""(?:PASSW(?:OR)?D=|--password[= ])["']?([^\s"'`$<*{-][^\s"'`]{3,255})"""
_MOST_CLEAN = 100_000

# Texts without a secret. Each passes several guards on its way out, and advice recurs in thousands of findings.
_clean: set[tuple[int, int]] = set()


def find_secrets(text: str) -> Iterator[Secret]:
    """Yield the credentials in order. None overlaps another."""
    lowercase = lowercase_in_place(text)
    found, last = [*known_formats(text, lowercase), *given_as_secrets(text, lowercase)], None
    for secret in sorted([*found, *_repeats(text, found)], key=lambda secret: secret.start):
        if last and secret.start < last.end:
            last = last._replace(end=max(last.end, secret.end))
        else:
            yield from filter(None, [last])
            last = secret
    yield from filter(None, [last])


def _repeats(text: str, found: list[Secret]) -> Iterator[Secret]:
    """Yield every place of each value that was found, since only one of them may give it away."""
    kinds = {text[start:end]: kind for start, end, kind in found}
    for value, kind in islice(kinds.items(), _MOST_FOLLOWED):
        for match in re.finditer(re.escape(value), text) if text.count(value) > 1 else ():
            yield Secret(*match.span(), kind)


def mask(text: str, found: Iterable[Secret] | None = None) -> str:
    """Hide each secret, which may be `found` already. The length stays, so offsets into the text hold."""
    if (mark := (len(text), hash(text))) in _clean:
        return text
    secrets = list(find_secrets(text) if found is None else found)
    if "pass" in text.lower():
        # Too doubtful to refuse a commit for, but a command's password is hidden however plain it looks.
        secrets += (Secret(*match.span(1), "password") for match in re.finditer(_GIVEN_PASSWORD, text))
    if not secrets:
        if len(_clean) >= _MOST_CLEAN:
            _clean.clear()
        _clean.add(mark)
    secrets.sort()
    pieces, done = [], 0
    for start, end, _ in secrets:
        start = max(start, done)
        pieces += [text[done:start], re.sub(r"[^\n]", "*", text[start:end])]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def searchable(data: bytes | None) -> str:
    """Return any file as text to look for secrets in. Without its NULs, UTF-16 reads too."""
    if data and data.startswith(b"%PDF"):  # a packed stream is noise, in which any word turns up
        data = re.sub(rb"(?s)/Filter\b.{0,300}?stream\b.*?(?:endstream|\Z)", b"", data)
    return (data or b"").replace(b"\0", b"").decode(errors="replace")
