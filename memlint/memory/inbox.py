"""The inbox: one line for each thing to file later."""

import posixpath
import re
from typing import NamedTuple

from memlint.memory.memory import Memory
from memlint.notes.edits import Span, blank
from memlint.notes.link_edits import as_text, link_destination
from memlint.notes.links import path_from
from memlint.storage.layout import Role, stem_of
from memlint.storage.roles import INBOXES

_ITEM = re.compile(r"^(?:[-*+]|\d+[.)])[ \t]+(?!\[[xX]\])(?:\[ \] )?(\S.*(?:\n[ \t]+\S.*)*)", re.M)
_QUEUED = "- Work in [{name}]({target})"


class Capture(NamedTuple):
    inbox: str
    span: Span
    text: str
    source: str | None  # for a line that `ingest` wrote

    @property
    def words(self) -> str:
        """Its text on one line, fit to be a command's argument."""
        return " ".join(self.text.split()).lstrip("- ")


def inboxes(memory: Memory) -> list[str]:
    return sorted(path for path in memory.with_role(Role.GUIDE) if posixpath.basename(path) in INBOXES)


def captures(memory: Memory, inbox: str) -> list[Capture]:
    """Return an inbox's open items: those of a list that are not ticked."""
    document = memory.document(inbox)
    visible = blank(document.masked, [Span(0, document.header.body), *document.markdown.find("block", "html-block")])
    filed = memory.with_role(Role.SOURCE)
    queued = {
        line_for(inbox, edge.target): edge.target
        for edge in memory.graph.edges(inbox)
        if edge.target in filed and edge.target
    }
    return [
        Capture(inbox, Span(*item.span()), item[1], queued.get(item[0].rstrip())) for item in _ITEM.finditer(visible)
    ]


def line_for(inbox: str, source: str) -> str:
    """Return the line that queues a filed source."""
    target = path_from(inbox, source)
    return _QUEUED.format(name=as_text(stem_of(source)), target=link_destination(target))
