"""What one note says and another doesn't, in pieces that mean the same when they stand alone."""

import re
from itertools import pairwise
from typing import NamedTuple

from memlint.notes.document import Document
from memlint.notes.edits import Span

_ITEM = r"(?:[-*+]|\d+[.)]) "
# A heading, a paragraph, or an item of a list with all that is indented under it.
_BLOCK = re.compile(rf"^#+ .*|^.*\S.*(?:\n(?!{_ITEM}|#+ ).*\S.*|\n\s*\n[ \t]+\S.*)*", re.M)
_REFERS_BACK = "then|next|after that|afterwards|finally|otherwise|this|that|these|those|it|they|except|unless|but|only"
_HEADING, _STEP, _FENCE = r"#+ ", r"\d+[.)] ", r"```|~~~"


class Passage(NamedTuple):
    headings: tuple[str, ...]  # those that it stands under, outermost first; for a heading, itself too
    text: str

    @property
    def gist(self) -> tuple[str, ...]:
        """What it says, and where. A file's title doesn't count."""
        where = (_plain(heading.lstrip("# ")).lower() for heading in self.headings if not heading.startswith("# "))
        return (*where, "" if re.match(_HEADING, self.text) else _plain(self.text))


def new_passages(theirs: Document, ours: Document) -> list[str]:
    """Return what one note says and another doesn't, word for word, under the headings that it had."""
    description, source = (theirs.header.fields.get(key) for key in ("description", "source"))
    body, own = _passages(theirs), _passages(ours)
    known = {passage.gist for passage in (*own, Passage((), str(ours.header.fields.get("description") or "")))}
    titles = {_plain(passage.text) for passage in own if passage.text.startswith("# ")}
    if isinstance(description, str) and Passage((), description).gist not in {passage.gist for passage in body}:
        body.insert(0, Passage((), description))
    if isinstance(source, str) and source != ours.header.fields.get("source"):
        body.append(Passage(body[-1].headings if body else (), f"Source: {source}"))
    added: list[str] = []
    under: tuple[str, ...] = ()
    for passage in body:
        # A heading counts even with nothing new under it, since a link may lead to it.
        is_known = _plain(passage.text) in titles if passage.text.startswith("# ") else passage.gist in known
        if not is_known:
            opened = [
                heading for at, heading in enumerate(passage.headings) if under[: at + 1] != passage.headings[: at + 1]
            ]
            added += [*opened, *([] if re.match(_HEADING, passage.text) else [passage.text])]
            under = passage.headings
    return [f"#{text}" if text.startswith("# ") else text for text in added]


def joined(passages: list[str]) -> str:
    text = passages[0]
    for previous, passage in pairwise(passages):
        is_one_list = all(re.match(r"[-*+] ", each) for each in (previous, passage))
        text += ("\n" if is_one_list else "\n\n") + passage
    return text


def _passages(document: Document) -> list[Passage]:
    """Return a note in pieces. A procedure's steps stay together, and so does a list or code with its lead-in."""
    text = covered = document.text
    for start, end, *_ in document.markdown.find("block"):  # a code block is one piece, whatever its lines look like
        end = start + len(text[start:end].rstrip("\n"))
        covered = covered[:start] + "x" * (end - start) + covered[end:]
    spans: list[Span] = []
    previous = "# "
    for block in _BLOCK.finditer(covered, document.header.body):
        piece = text[slice(*block.span())]
        if _continues(text[slice(*spans[-1])] if spans else "# ", previous, piece):
            spans[-1] = Span(spans[-1].start, block.end())
        else:
            spans.append(Span(*block.span()))
        previous = piece
    passages: list[Passage] = []
    for piece in (text[start:end] for start, end in spans):
        headings = passages[-1].headings if passages else ()
        if re.match(_HEADING, piece):
            headings = (*(heading for heading in headings if heading.index(" ") < piece.index(" ")), piece)
        passages.append(Passage(headings, piece))
    return passages


def _continues(passage: str, previous: str, block: str) -> bool:
    """Return whether a block depends on the passage so far, whose last block is `previous`."""
    if re.match(_HEADING, passage) or re.match(_HEADING, block):
        return False
    is_led_in = previous.rstrip("* ").endswith(":") or (
        re.match(_ITEM, block) and re.match(_ITEM, previous) and not re.match(_ITEM, passage)
    )
    is_next = re.match(rf"{_FENCE}|(?i:(?:{_REFERS_BACK})\b)", block)
    return bool(is_led_in or is_next or (re.match(_STEP, block) and re.search(rf"(?m)^{_STEP}", passage)))


def _plain(passage: str) -> str:
    """Return a passage without its wrapping, list marker and full stop.

    All else counts: `-f` and `-F` are two facts.
    """
    if re.search(_FENCE, passage):
        return passage
    return " ".join(re.sub(f"^{_ITEM}", "", passage).split()).rstrip(".!")
