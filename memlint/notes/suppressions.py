"""`<!-- memlint: ignore RULE -->` comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.notes.document import Document

DIRECTIVE = r"(?i:memlint:\s*ignore)\s+"
RULE_NAMES = r"(?>[\w-]*\w(?:\s*,\s*[\w-]*\w)*)"
_COMMENT = rf"<!--\s*{DIRECTIVE}({RULE_NAMES})[^<>]*-->"


_INDENT = 100


class Suppression(NamedTuple):
    rule: str
    start: int
    end: int
    covers_start: int
    covers_end: int


def suppressions(document: Document) -> Iterator[Suppression]:
    """Yield each comment's rules.

    A comment covers its own line or, when it stands alone, the next line or code block.
    """
    if "memlint:" not in document.lowercase:
        return
    text = document.text
    blocks = {block.start: block.end for block in document.markdown.find("block")}
    for html in document.markdown.find("html", "html-block"):
        for comment in re.compile(_COMMENT).finditer(text, html.start, html.end):
            start, end = document.line_span(comment.start())
            following = re.compile(r"(?:\s*+<!--[^<>]*-->){0,20}+\s*+(?=\S)").match(text, comment.end())
            if following and end - start < len(comment[0]) + _INDENT and text[start:end].strip() == comment[0]:
                end = blocks.get(following.end()) or document.line_span(following.end()).end
            for rule in comment[1].split(","):
                yield Suppression(rule.strip().lower(), *comment.span(), start, end)
