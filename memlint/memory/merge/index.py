"""Merging an index by its entries, each known by the note that it leads to."""

import posixpath
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from memlint.memory.merge.lines import MergeResult, join_lines, merge_lines, merge_value, split_lines
from memlint.notes.document import Document
from memlint.notes.entries import entries
from memlint.notes.links import Link

_KEY = "\0"  # starts the key of an entry; no text holds it


class Listing(NamedTuple):
    rows: list[str]  # the body's lines, with a key in place of each entry
    texts: dict[str, str]
    links: dict[str, Link]

    def text(self, rows: list[str]) -> str:
        return join_lines([self.texts.get(row, row) for row in rows])


def read_listing(document: Document) -> Listing:
    listing, seen, done = Listing([], {}, {}), Counter[str](), document.header.body
    for (start, end), (link, *_) in entries(document):
        if start < done:  # the second line of an entry that wraps
            continue
        target = f"{posixpath.normpath(link.target).removesuffix('.md')}#{link.anchor}"
        seen[target] += 1
        key = f"{_KEY}{target} {seen[target]}"
        listing.rows.extend([*split_lines(document.text[done:start]), key])
        listing.texts[key], listing.links[key] = document.text[start:end], link
        done = end + 1
    listing.rows.extend(split_lines(document.text[done:]))
    return listing


def merge_index(base: Listing, ours: Listing, theirs: Listing, is_gone: Callable[[Link], bool]) -> MergeResult[str]:
    """Return the bodies, merged. An entry is dropped if `is_gone` says that its note was removed or archived."""
    texts = {}
    for key, link in (theirs.links | ours.links).items():
        old, own, other = (listing.texts.get(key) for listing in (base, ours, theirs))
        merged = merge_value(old, own, other)
        if own is None or other is None:
            if is_gone(link):
                continue
            if merged.ours != merged.theirs:  # removed and reworded: the removal stands
                merged = MergeResult(None, own or other)
        texts[key] = merged
    order = merge_lines(base.rows, ours.rows, theirs.rows, lambda row: row.startswith(_KEY))
    return MergeResult(
        _assemble(order.ours, {key: text.ours for key, text in texts.items()}),
        _assemble(order.theirs, {key: text.theirs for key, text in texts.items()}),
    )


def _assemble(rows: list[str], texts: dict[str, str | None]) -> str:
    """Return each surviving entry exactly once, even if it was moved, or stood in a passage that is in conflict."""
    lines, after_entries = [], None
    for row in rows:
        if not row.startswith(_KEY):
            lines.append(row)
        elif text := texts.pop(row, None):
            lines.append(text)
            after_entries = len(lines)
    at = after_entries or len(lines)
    return join_lines([*lines[:at], *filter(None, texts.values()), *lines[at:]])
