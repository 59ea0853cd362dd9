"""A page's markdown as a tree of elements, with its links and claims marked.

A node is `[selector, attributes, *children]`. A child is a node, a text, or the number of the line that starts there.
Selectors and the names of attributes are all written in this file, so a note can supply only text and web addresses.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark

from memlint.curation.overview.pages import Page
from memlint.curation.overview.references import Reference
from memlint.memory.privacy_filter import WITHHELD
from memlint.memory.truth.listing import CheckedClaim
from memlint.memory.truth.verdict import State
from memlint.notes.limits import MAX_MARKDOWN_DEPTH
from memlint.notes.markdown import DIALECT
from memlint.notes.text import spell_out

Node = list[Any]

_PARSER = pyromark.Markdown(options=DIALECT | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_TASKLISTS)
_SELECTORS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "HtmlBlock": "pre.raw",
    "Item": "li",
    "FootnoteDefinition": "div.footnote",
    "Table": "table",
    "TableHead": "tr.head",
    "TableRow": "tr",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "s",
}
_WEB = r"(?i)https?://|mailto:"
_BARE_ADDRESS = re.compile(rb"\bhttps?://(?:[^\s<>()\[\]|`\x01\x80-\xff]|\([\w-]*\))+(?<![.,;:!?'\"*_])")
_ASTERISK = "\x01"  # stands for those of a masked secret, which are no emphasis


class _Mark(NamedTuple):
    start: int  # in bytes, as the parser counts
    end: int
    selector: str
    attributes: dict[str, object]


def markup(page: Page) -> list[Node]:
    """Return the nodes of a page whose texts have been `escaped`."""
    return _Builder(page).build()


class _Builder:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._data = page.text.encode()
        self._parsed = re.sub(rb"\*{6,}", lambda run: _ASTERISK.encode() * len(run[0]), self._data)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._data.split(b"\n"))]
        self._references = {reference.text: reference for reference in page.references}
        self._marks = sorted(self._find_marks(), key=lambda mark: mark.end)
        self._open: list[Node] = [["", {}]]
        self._line = 0
        self._alignments: tuple[str, ...] = ()

    def build(self) -> list[Node]:
        body = self._line_starts[min(self._page.body_line, len(self._line_starts)) - 1]
        if body:
            self._start("pre.frontmatter")
            self._add_lines(self._parsed[:body].decode(), 0)
            self._open.pop()
        events: Any = _PARSER.events_with_range(self._parsed[body:].decode(), merge_text=False)
        skipped_depth = 0
        for event, place in events:
            name, value = _named(event)
            start, end = body + place["start"], body + place["end"]
            if skipped_depth:
                skipped_depth += (name == "Start") - (name == "End")
            elif not self._take(name, value, start, end):
                self._add_text(self._parsed[start:end].decode(), start, end)
                skipped_depth = 1
        return self._open[0][2:]

    def _take(self, name: str, value: Any, start: int, end: int) -> bool:
        """Add one of the parser's events. Return False for an element that is to be shown just as it is written."""
        parent = self._open[-1]
        match name:
            case "Start":
                tag, details = _named(value)
                return len(self._open) <= MAX_MARKDOWN_DEPTH and self._start_element(tag, details, start, end)
            case "End":
                self._open.pop()
            case "Text" | "Html" if parent[0].startswith("pre"):
                self._add_lines(value, start)
            case "Text":
                self._add_text(value, start, end)
            case "Code" | "InlineHtml":
                self._start("code" if name == "Code" else "code.raw")
                self._add_text(value, start, end)
                self._open.pop()
            case "FootnoteReference":
                parent.append(["sup", {}, value])
            case "TaskListMarker":
                parent.append("☑ " if value else "☐ ")
            case "SoftBreak":
                parent.append("\n")
            case "HardBreak" | "Rule":
                parent.append(["hr" if name == "Rule" else "br", {}])
        return True

    def _start_element(self, tag: str, details: Any, start: int, end: int) -> bool:
        match tag:
            case "Link" | "Image":
                return self._start_link(tag, details, self._data[start:end].decode())
            case "Heading":  # the page's own title is of the second level
                self._start(f"h{min(6, int(details['level'][1]) + 2)}")
            case "List":
                self._start("ul" if details is None else "ol", {} if details is None else {"start": details})
            case "TableCell":
                row = self._open[-1]
                side = self._alignments[len(row) - 2]
                self._start(("th" if row[0] == "tr.head" else "td") + (".number" if side == "Right" else ""))
            case _:
                self._start(_SELECTORS.get(tag, "span"))
                if tag == "Table":
                    self._alignments = details
                elif tag == "FootnoteDefinition":
                    self._open[-1].append(["sup", {}, details])
        return True

    def _start_link(self, tag: str, details: dict[str, Any], written: str) -> bool:
        address = ("mailto:" if details["link_type"] == "Email" else "") + details["dest_url"]
        if self._is_in_link():  # a badge
            self._start("span")
        elif written in self._references:
            self._start(*_link_to(self._references[written]))
        elif re.match(_WEB, address) and _ASTERISK not in address:
            self._start("a", {"href": address})
        else:
            return False
        if tag == "Image":
            self._open[-1].append("image: ")
        return True

    def _start(self, selector: str, attributes: dict[str, object] | None = None) -> None:
        self._open[-1].append(node := [selector, attributes or {}])
        self._open.append(node)

    def _is_in_link(self) -> bool:
        return any(node[0] in ("a", "span.dead") for node in self._open)

    def _add_lines(self, text: str, start: int) -> None:
        for line in text.removesuffix("\n").split("\n"):
            self._start("span.code-line")
            self._add_text(line, start, end := start + len(line.encode()))
            self._open.pop()
            start = end + 1

    def _add_text(self, text: str, start: int, end: int) -> None:
        """Add a text, split where marks begin and end. One that is not as it was written is marked as a whole."""
        parent, data = self._open[-1], text.encode()
        if (line := bisect_right(self._line_starts, start)) != self._line:
            parent.append(line)
            self._line = line
        at = self._parsed.find(data, start, end)
        start, end = (start, end) if at < 0 else (at, at + len(data))
        done = 0
        for mark in self._marks_over(start, end):
            first, last = (0, len(data)) if at < 0 else (max(0, mark.start - at), min(len(data), mark.end - at))
            if first >= done and not (mark.selector == "a" and self._is_in_link()):
                _append(parent, data[done:first])
                parent.append([mark.selector, mark.attributes, _shown(data[first:last])])
                done = last
        _append(parent, data[done:])

    def _marks_over(self, start: int, end: int) -> Iterator[_Mark]:
        for place in range(bisect_right(self._marks, start, key=lambda mark: mark.end), len(self._marks)):
            if self._marks[place].start >= end:
                break
            yield self._marks[place]

    def _find_marks(self) -> Iterator[_Mark]:
        """Yield marks that don't overlap, so that the more important of two is the one that shows."""
        broken = [claim for claim in self._page.claims if claim.verdict == State.BROKEN]
        others = [claim for claim in self._page.claims if claim.verdict != State.BROKEN]
        links = [each for each in self._page.references if each.target and not each.text.startswith(("[", "!["))]
        links += [each for each in self._page.references if each.target and each.line < self._page.body_line]
        found = [
            *(mark for claim in broken for mark in self._locate(claim, "mark.broken", {})),
            *(mark for link in links for mark in self._locate(link, *_link_to(link))),
            *(_Mark(*m.span(), "a", {"href": m[0].decode()}) for m in _BARE_ADDRESS.finditer(self._parsed)),
            *(_Mark(*m.span(), "span.withheld", {}) for m in re.finditer(re.escape(WITHHELD.encode()), self._data)),
            *(mark for claim in others for mark in self._locate(claim, f"span.{claim.verdict}", _evidence(claim))),
        ]
        taken = bytearray(len(self._data))
        for mark in found:
            if not any(taken[mark.start : mark.end]):
                taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
                yield mark

    def _locate(
        self, written: Reference | CheckedClaim, selector: str, attributes: dict[str, object]
    ) -> Iterator[_Mark]:
        """Yield a mark wherever these words start on their line, and are no part of a longer word."""
        if written.line < len(self._line_starts) and (words := written.text.encode()):
            at, next_line = self._line_starts[written.line - 1 : written.line + 1]
            while (at := self._data.find(words, at, next_line + len(words) - 1)) >= 0:
                if not (words[:1].isalnum() and re.match(rb"[\w-]", self._data[at - 1 : at])):
                    yield _Mark(at, at + len(words), selector, attributes)
                at += len(words)


def _named(variant: Any) -> tuple[str, Any]:
    """Return the name of one of the parser's events or tags, and what it carries."""
    return (variant, None) if type(variant) is str else next(iter(variant.items()))


def _link_to(reference: Reference) -> tuple[str, dict[str, object]]:
    if reference.target is None:
        return "span.dead", {"title": "This leads to no file."}
    return "a", {"note": reference.target, "line": reference.target_line}


def _evidence(claim: CheckedClaim) -> dict[str, object]:
    return {"title": f"It holds, at {claim.evidence}." if claim.evidence else "The history that would tell is missing."}


def _append(parent: Node, data: bytes) -> None:
    if type(parent[-1]) is str:
        parent[-1] += _shown(data)
    elif data:
        parent.append(_shown(data))


def _shown(data: bytes) -> str:
    """An entity may have stood for a character that can't be seen."""
    return spell_out(data.decode().replace(_ASTERISK, "*"))
