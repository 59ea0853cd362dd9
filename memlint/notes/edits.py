"""Span edits that keep every other byte."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

BOM = "\ufeff"
LIST_ITEM = r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+|[ \t]*\|"  # or a table's row


class Span(NamedTuple):
    """Offsets into a document's text, which has no BOM and only `\\n` line ends."""

    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")


def lowercase_in_place(text: str) -> str:
    """Return a text in lowercase, with every offset as it was. "İ" is the one letter that would grow."""
    return text.replace("İ", "I").lower()


def line_ending(data: bytes) -> str:
    """Return what most of a file's lines end with."""
    return "\r\n" if 2 * data.count(b"\r\n") > data.count(b"\n") else "\n"


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Apply edits made against `decode(data)`. One that overlaps an earlier one is left out."""
    raw = data.decode()
    skipped = int(raw.startswith(BOM))
    # Where each CRLF stands in the decoded text: every one before an offset shifts it by one.
    crlfs = [match.start() - skipped - count for count, match in enumerate(re.finditer("\r\n", raw))]
    newline = line_ending(data)
    pieces, done = [], 0
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: edit[:2]):
        start, end = (offset + skipped + bisect_left(crlfs, offset) for offset in edit[:2])
        if start >= done:
            pieces += [raw[done:start], edit.text.replace("\n", newline)]
            done = end
    return "".join([*pieces, raw[done:]]).encode()


def line_span(text: str, offset: int) -> Span:
    """Return the line that holds `offset`, without its line end."""
    end = text.find("\n", offset)
    return Span(text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end)


def appended(text: str, addition: str) -> Edit:
    """Return the edit that adds lines at a text's end: under a list or table that they continue, or else apart."""
    end = len(text.rstrip())
    continues = all(re.match(LIST_ITEM, line) for line in (text[:end].rpartition("\n")[2], addition))
    gap = "" if not end else "\n" if continues else "\n\n"
    return Edit(end, end, gap + addition + ("" if text.endswith("\n") else "\n"))


def blank(text: str, spans: Iterable[Sequence[Any]]) -> str:
    """Return the text with spaces for these spans or markdown elements, keeping every offset and line."""
    pieces, done = [], 0
    for start, end in sorted((span[0], span[1]) for span in spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], "\n".join(" " * len(line) for line in text[start:end].split("\n"))]
            done = end
    return "".join([*pieces, text[done:]])
