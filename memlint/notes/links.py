"""What a document points at: links, imports, and mentions of other notes."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from memlint.notes.edits import Span, blank
from memlint.notes.fields import as_list

if TYPE_CHECKING:
    from memlint.notes.document import Document

LINK, WIKILINK, IMPORT, SUPERSEDES = "link", "wikilink", "import", "supersedes"
LINE_SUFFIX = r":\d+(?:[-:]\d+)?$"  # as in `app.py:12`, `app.py:12-20` and `app.py:12:4`
_ADDRESS = r"//|www\.|[A-Za-z][A-Za-z0-9+-]*:"
_ATTRIBUTE = r"""(?is)<!--.*?(?:-->|$)|(?<=\s)(?:src|href)\s*=\s*(?:"([^"<>]+)"|'([^'<>]+)'|([^\s"'<>]+))"""
_FORMULA = r"(?s)\$\$.{1,2000}?\$\$|(?<![\w$\\])\$[^$\n]{1,300}\$(?![\w{])|\\\(.{1,300}?\\\)|\\\[.{1,300}?\\\]"
_WORDS = r"(?<!\\text\{)\s[^\W\d_]{3,}\s|\.md\)"  # between two dollar signs, these show prose
_SERENA = r"(?<![\w:/.-])mem:(?!global/|\d+[kKmMgG]\b)(\w(?:[\w/-]|\.(?=\w))*)"


class Link(NamedTuple):
    kind: str
    target: str  # decoded, and without its anchor; empty for a link within the file
    anchor: str
    start: int
    end: int
    label: str = ""  # of a wikilink

    @property
    def is_mem_link(self) -> bool:
        """Whether it is written `mem:name`. Its span is the name alone."""
        return self.kind == WIKILINK and self.end - self.start == len(self.target)

    def with_label_as_target(self) -> "Link":
        """Return a wikilink as a forge reads it, with its label first."""
        return _wikilink(self.kind, self.label, self.start, self.end, self.written)

    @property
    def written(self) -> str:
        return f"{self.target}#{self.anchor}" if self.anchor else self.target


def links(document: "Document") -> Iterator[Link]:
    """Yield the links to files. Web addresses are left out."""
    text, written = document.text, document.markdown.find(LINK, WIKILINK)
    prose = blank(text, _formulas(document)) if written and ("$" in text or "\\(" in text) else text
    for start, end, kind, destination in (element for element in written if prose[element.start] != " "):
        if kind == WIKILINK:
            yield from _named_in(text, destination, start, end)
        elif not re.fullmatch(r"[\w +*,-]+", destination) or not re.fullmatch(r"(?a)[\w\])]", text[start - 1 : start]):
            yield from _to_path(destination, start, end)  # `handlers[name](args)` is code that lost its backticks
    yield from _html_links(document)
    for match in re.finditer(_SERENA, blank(text, document.markdown.find("block"))) if "mem:" in text else ():
        if ".serena/" in document.path or text[match.start() - 1 : match.end() + 1] == f"`{match[0]}`":
            yield Link(WIKILINK, match[1], "", *match.span(1))
    yield from _header_links(document)


def _formulas(document: "Document") -> list[Span]:
    prose = blank(document.text, document.markdown.find("block", "code"))
    found = re.finditer(_FORMULA, prose)
    return [Span(*match.span()) for match in found if match[0].startswith("$$") or not re.search(_WORDS, match[0])]


def _to_path(destination: str, start: int, end: int) -> Iterator[Link]:
    destination = destination.removeprefix("mdc:")  # as Cursor writes a path
    if destination and not re.match(_ADDRESS, destination):
        target, _, anchor = destination.partition("#")
        yield Link(LINK, unquote(target.partition("?")[0]), unquote(anchor), start, end)


def _named_in(text: str, destination: str, start: int, end: int) -> Iterator[Link]:
    # `[[ -f x ]]` and `[[:alpha:]]` are shell, `[[1, 2]]` is a matrix, and `[[_TOC_]]` asks a forge for the contents.
    if not re.match(r"[ :]|[\d.-]+,[\d\s.,-]+$|_TOC_$|file:", destination):
        label = text[start:end].partition("|")[2].removesuffix("]]").strip()
        if not re.match(r"https?://", label):
            yield _wikilink(WIKILINK, destination, start, end, label)


def _html_links(document: "Document") -> Iterator[Link]:
    for start, end, *_ in document.markdown.find("html", "html-block"):
        for match in re.compile(_ATTRIBUTE).finditer(document.text, start, end):
            if group := match.lastindex:
                from html import unescape

                yield from _to_path(unescape(match[group]).strip(), *match.span(group))


def _header_links(document: "Document") -> Iterator[Link]:
    header, text = document.header, document.text
    replaces = header.place("supersedes")
    if replaces:
        for name in as_list(header.fields.get("supersedes")):
            start = text.find(name, replaces.value, replaces.end)
            span = (start, start + len(name)) if start >= 0 else (replaces.value, replaces.end)
            yield _wikilink(SUPERSEDES, name.strip("[]").partition("|")[0], *span)
    if text.find("[[", 0, header.body) >= 0:
        for match in re.compile(r"(?<!`)\[\[(\w[^\[\]|\n]*)(?:\|[^\[\]\n]*)?\]\]").finditer(text, 0, header.body):
            if not (replaces and replaces.start <= match.start() < replaces.end):
                yield _wikilink(WIKILINK, match[1], *match.span())


def _wikilink(kind: str, destination: str, start: int, end: int, label: str = "") -> Link:
    target, _, anchor = destination.partition("#")
    return Link(kind, " ".join(target.split()), anchor.strip(), start, end, label)


def likely_target(source: str, link: Link) -> str:
    """Return where a link leads if that file exists: read from its own folder, as nearly all are."""
    path = source[: source.rfind("/") + 1] + link.target
    path = posixpath.normpath(path) if link.target.startswith(".") else path
    return path if link.kind == LINK or path.endswith(".md") else f"{path}.md"


def path_from(source: str, target: str) -> str:
    """Return the relative path by which one file of a repository reaches another."""
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))


def imports(document: "Document") -> Iterator[Link]:
    """Yield the `@path` imports, wherever the host recognises them."""
    if "@" not in document.text:
        return
    text = blank(document.text, document.markdown.find("block", "code", "html", "html-block"))
    pattern = re.compile(r"(?<!\S)[*_\[|]{0,3}(@(?:[A-Za-z0-9._/-]|~/)(?:\\ |[^\s\]|])*)")
    for match in pattern.finditer(text, document.header.body):
        written = match[1].rstrip(".,:;!?)*_").partition("#")[0]
        if target := written[1:].replace("\\ ", " "):
            yield Link(IMPORT, target, "", match.start(1), match.start(1) + len(written))


def mentions(document: "Document") -> set[str]:
    """Return the names of markdown files that the text mentions, linked or not."""
    text = document.text
    return {_word_before(text, match.start()).rpartition("/")[2] + ".md" for match in re.finditer(r"\.md\b", text)}


def _word_before(text: str, end: int) -> str:
    """Return the path-like word that ends at an offset.

    Searching back from a rare literal beats a pattern at each word.
    """
    match = re.match(r"[\w./-]*", text[max(0, end - 200) : end][::-1])
    return match[0][::-1] if match else ""
