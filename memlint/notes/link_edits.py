"""Rewriting one link, and nothing around it."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from memlint.notes.document import Document
from memlint.notes.edits import Edit, Span
from memlint.notes.links import IMPORT, LINK, WIKILINK, Link


def retarget(document: Document, link: Link, target: str) -> Edit | None:
    """Return the edit that points a link at another target and keeps its label and anchor."""
    text = document.text
    if link.kind == LINK:
        found = _destination(document, link)
        if found is None:
            return None
        bracketed = text[found.start - 1] == "<"
        return Edit(*found, _escaped(r"[\0-\x1f<>%#?\\]", target) if bracketed else link_destination(target))
    if link.kind == IMPORT:
        return Edit(link.start + 1, link.end, target.replace(" ", "\\ "))
    first, pipe, rest = text[link.start : link.end].partition("|")
    is_label_first = pipe and link.label == first.strip("![ \\") != rest.strip("] ")
    start = text.find(link.target, link.start + (len(first) if is_label_first else 0), link.end)
    return Edit(start, start + len(link.target), target) if start >= 0 else None


def unlink(document: Document, link: Link) -> Edit | None:
    """Return the edit that leaves a link's label as plain text."""
    written = document.text[link.start : link.end].lstrip("!")
    if link.is_mem_link:
        return Edit(link.start - len("mem:"), link.start, "")
    if link.kind == WIKILINK:
        return Edit(link.start, link.end, link.label or written.removeprefix("[[").removesuffix("]]"))
    label = re.match(r"\[(.*)\][(\[]|\[(.*)\]", written, re.S)
    return Edit(link.start, link.end, label[1] or label[2] or "") if label and link.kind == LINK else None


def link_destination(path: str) -> str:
    """Return a path as it must be written between a link's parentheses."""
    return _escaped(r"[\0-\x1f\s()<>%#?:&|\\\"]", path)


def _escaped(characters: str, path: str) -> str:
    return re.sub(characters, lambda match: quote(match[0]), path)


def _destination(document: Document, link: Link) -> Span | None:
    """Return where the path of a markdown link is written: inline, or in its reference definition."""
    if document.text[link.start] not in "![":  # the value of an HTML attribute
        return Span(link.start, link.start + len(re.split("[?#]", document.text[link.start : link.end])[0]))
    path = r"\s*(?:mdc:)?(?:<([^<>#?\n]+)|((?:[^\s()#?<]|\([^\s()]*\))+))"
    if document.text[link.end - 1] == ")":
        # The last comes first, since the label may hold an image.
        matches = list(re.compile(r"\]\(" + path).finditer(document.text, link.start, link.end))[::-1]
    else:
        matches = list(_definitions(document, link, path))
    for match in matches:
        group = match.lastindex or 0
        if unquote(re.sub(r"\\(?=[\W_])", "", match[group])) == link.target:
            return Span(*match.span(group))
    return None


def _definitions(document: Document, link: Link, path: str) -> Iterator[re.Match[str]]:
    """Yield the lines outside code that define the link's own label."""
    label = document.text[link.start : link.end].removesuffix("[]").rstrip("]").rpartition("[")[2]
    code = document.markdown.find("block")
    for match in re.finditer(r"(?m)^[ >]*\[([^\]\n]+)\]:" + path, document.text):
        is_own = match[1].casefold().split() == label.casefold().split()
        if is_own and not any(block.start < match.end() <= block.end for block in code):
            yield match


def as_text(text: str) -> str:
    """Escape what would become a link or a comment, outside code spans."""
    return re.sub(r"(`[^`]+`)|([\[\]<`\\])", lambda match: match[1] or f"\\{match[2]}", " ".join(text.split()))
