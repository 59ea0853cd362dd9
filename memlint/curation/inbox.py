"""The inbox: one line for each thing to file later."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.curation.items import APPLY, Item
from memlint.memory.draft import Draft
from memlint.memory.freshness import freshness
from memlint.memory.graph import stem_of
from memlint.memory.index_file import as_text, without_lines
from memlint.memory.memory import Memory
from memlint.memory.topics import Topics
from memlint.notes.edits import Edit, Span
from memlint.notes.links import link_destination
from memlint.notes.markdown import blank
from memlint.notes.secrets import mask
from memlint.notes.text import quoted
from memlint.storage.layout import GUIDE, SCOPES, SOURCE, scope_of

_ITEM = re.compile(r"^(?:[-*+]|\d+[.)])[ \t]+(?!\[[xX]\])(?:\[ \] )?(\S.*(?:\n[ \t]+\S.*)*)", re.M)
_LIKELY_HOME = 0.12  # a cosine; one line shares few words with a page
_QUEUED = "- Work in [{name}]({target})"


class Capture(NamedTuple):
    inbox: str
    span: Span
    text: str
    source: str | None  # for a line that `ingest` wrote


def inboxes(memory: Memory) -> list[str]:
    return sorted(path for path in memory.with_role(GUIDE) if stem_of(path).lower() == "inbox")


def captures(memory: Memory, inbox: str) -> list[Capture]:
    """The open items: those of a list, and not ticked."""
    document = memory.document(inbox)
    visible = blank(document.text, [Span(0, document.header.body), *document.markdown.find("block", "html-block")])
    filed = memory.with_role(SOURCE)
    queued = {
        _line_for(inbox, edge.target): edge.target
        for edge in memory.graph.edges(inbox)
        if edge.target in filed and edge.target
    }
    return [
        Capture(inbox, Span(*item.span()), item[1], queued.get(item[0].rstrip())) for item in _ITEM.finditer(visible)
    ]


def queue(draft: Draft, source: str) -> None:
    """Add a line for a filed source to the inbox of its scope."""
    memory, scope = draft.base, scope_of(source)
    usual = memory.home().prefix if memory.workspace.stores else f"{SCOPES}/{scope}/wiki/" if scope else "wiki/"
    inbox = next((path for path in inboxes(memory) if scope_of(path) == scope), f"{usual}inbox.md")
    if draft.read(inbox) is None:
        draft.write(inbox, b"# Inbox\n")
    text = draft.document(inbox).text.rstrip()
    gap = "" if not text else "\n" if re.match(r"[-*+ ]", text.rpartition("\n")[2]) else "\n\n"
    draft.edit(inbox, [Edit(len(text), len(draft.document(inbox).text), f"{gap}{_line_for(inbox, source)}\n")])


def pages_behind(memory: Memory, source: str) -> list[str] | None:
    """The pages that have yet to take a source in. None if it was filed with none."""
    pages = [
        page
        for page, ingested_sources in memory.ingested_sources.items()
        if any(filing.path == source for filing in ingested_sources)
    ]
    live = [page for page in pages if page in memory.graph.targets]
    return [page for page in live if source in freshness(memory, page).new_sources] if pages else None


def is_done(memory: Memory, capture: Capture) -> bool:
    """Whether a source has been worked in: its pages have caught up, or it had none and now one links to it."""
    if capture.source is None:
        return False
    if (behind := pages_behind(memory, capture.source)) is not None:
        return not behind and memory.workspace.history.gap is None
    return any(edge.source != capture.inbox for edge in memory.graph.inbound(capture.source))


def clear_done(draft: Draft) -> list[Capture]:
    memory, cleared = draft.memory, []
    for inbox in inboxes(memory):
        done = [capture for capture in captures(memory, inbox) if is_done(memory, capture)]
        draft.edit(inbox, [without_lines(memory.document(inbox), capture.span) for capture in done])
        cleared += done
    return cleared


def inbox_items(memory: Memory) -> Iterator[Item]:
    for inbox in inboxes(memory):
        if waiting := captures(memory, inbox):
            topics = Topics(memory, scope_of(inbox))
            yield from (_item(memory, topics, capture) for capture in waiting)


def _item(memory: Memory, topics: Topics, capture: Capture) -> Item:
    item = Item("inbox", capture.inbox, "", line=memory.document(capture.inbox).position(capture.span.start)[0])
    if is_done(memory, capture):
        return item._replace(summary=f"{capture.source} is worked in.", command=APPLY, mechanical=True)
    if capture.source:
        behind = tuple(f"behind it: {page}" for page in pages_behind(memory, capture.source) or ())
        summary = f"{capture.source} waits to be worked in."
        return item._replace(summary=summary, evidence=behind or ("Link to it from a note, or remove its line.",))
    text = " ".join(mask(capture.text).split())
    homes = topics.nearest(text, _LIKELY_HOME, 3)
    filing = ("--update", homes[0], "--append") if homes else ("--type", "...", "--description")
    return item._replace(
        summary=f"File {quoted(text, 160)}, and remove its line.",
        evidence=tuple(f"likely home: {home}" for home in homes),
        command=("add", *filing, text.lstrip("-")),
    )


def _line_for(inbox: str, source: str) -> str:
    target = posixpath.relpath(f"/{source}", posixpath.dirname(f"/{inbox}"))
    return _QUEUED.format(name=as_text(stem_of(source)), target=link_destination(target))
