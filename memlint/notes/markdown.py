"""The parts of a markdown body that rules care about, with their offsets."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

import pyromark

from memlint.notes.limits import MAX_MARKDOWN_DEPTH, Unreadable

DIALECT = pyromark.Options.ENABLE_WIKILINKS | pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
_PARSER = pyromark.Markdown(options=DIALECT)
_FENCE = re.compile(r"`{3,}|~{3,}")


class Element(NamedTuple):
    start: int
    end: int
    kind: str
    text: str = ""


class Markdown:
    """Elements by kind, each in document order.

    `link`, `wikilink` and `url` carry their destination; `heading` and `code` (a span) their text. The
    others are `block` (of code), `html` (inline), `html-block`, `quote` and `open-fence`.
    """

    def __init__(self, text: str, start: int) -> None:
        body = text[start:]
        elements = _parse(body)
        if body.isascii():
            self.elements = [Element(start + a, start + b, kind, label) for a, b, kind, label in elements]
        else:
            at = _character_offsets(body, {offset for element in elements for offset in element[:2]})
            self.elements = [Element(start + at[a], start + at[b], kind, label) for a, b, kind, label in elements]
        blocks = self.find("block")
        self.elements += [fence for block in blocks if block.text and (fence := _open_fence(text, block))]

    def find(self, *kinds: str) -> list[Element]:
        return [element for element in self.elements if element.kind in kinds]


def _parse(body: str) -> list[tuple[int, int, str, str]]:
    elements = []
    heading: list[str] | None = None
    depth = image_end = 0
    defined = _definitions(body)
    events: Any = _PARSER.events_with_range(body)
    for event, place in events:
        if type(event) is str:  # a break or a rule
            continue
        ((name, value),) = event.items()
        if name == "Text" or name == "Code":
            if heading is not None and place["start"] >= image_end:
                heading.append(value)
            if name == "Code":
                elements.append((place["start"], place["end"], "code", value))
        elif name == "Start":
            depth += 1
            if depth > MAX_MARKDOWN_DEPTH:
                raise Unreadable(f"its markdown is nested more than {MAX_MARKDOWN_DEPTH} levels deep")
            if value == "HtmlBlock":
                elements.append((place["start"], place["end"], "html-block", ""))
            elif type(value) is dict:
                if "Heading" in value:
                    heading = []
                elif place["start"] >= image_end and (opened := _opened(value, defined)):
                    elements.append((place["start"], place["end"], *opened))
                    if "Image" in value:  # what it holds is only its alternative text
                        image_end = place["end"]
        elif name == "End":
            depth -= 1
            if heading is not None and type(value) is dict and "Heading" in value:
                elements.append((place["start"], place["end"], "heading", "".join(heading)))
                heading = None
        elif name == "InlineHtml":
            elements.append((place["start"], place["end"], "html", ""))
    return elements


def _definitions(body: str) -> dict[str, str]:
    """Return reference definitions by label, where a `[[label]]` could be using one."""
    if "]:" not in body or "[[" not in body:
        return {}
    definitions: Any = pyromark.reference_definitions(body)
    return {label.casefold(): definition["dest"] for label, definition in definitions.items()}


def _opened(tag: dict[str, Any], defined: dict[str, str]) -> tuple[str, str] | None:
    ((name, details),) = tag.items()
    if name == "Link" or name == "Image":
        style, destination = details["link_type"], details["dest_url"]
        if type(style) is dict:
            if destination.casefold() in defined:
                return "link", defined[destination.casefold()]
            return "wikilink", destination.rstrip("\\")  # in a table the pipe is escaped
        if style == "Email":
            return "url", f"mailto:{destination}"
        return "url" if style == "Autolink" else "link", destination
    if name == "CodeBlock":
        return "block", "" if details == "Indented" else "fenced"
    return ("quote", "") if name == "BlockQuote" else None


def _open_fence(text: str, block: Element) -> Element | None:
    """Return the opening fence of a code block that swallows the rest of the file."""
    opening = _FENCE.search(text, block.start, block.end)
    if opening is None or re.compile(r"\S").search(text, block.end):
        return None
    _, _, rest = text[block.start : block.end].rstrip().partition("\n")
    last_line = rest.rpartition("\n")[2].lstrip(" \t>")
    closed = last_line.startswith(opening[0]) and not last_line.strip(opening[0][0])
    return None if closed else Element(*opening.span(), "open-fence")


def _character_offsets(text: str, byte_offsets: set[int]) -> dict[int, int]:
    data = text.encode()
    offsets = {0: 0}
    for previous, offset in pairwise(sorted(byte_offsets | {0})):
        offsets[offset] = offsets[previous] + len(data[previous:offset].decode())
    return offsets
