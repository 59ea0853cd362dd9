"""Items for what waits in the inbox."""

from collections.abc import Iterator, Set

from memlint.curation.items import APPLY, Item
from memlint.memory.draft import Draft
from memlint.memory.freshness import freshness_by_age, ingested_sources
from memlint.memory.inbox import Capture, captures, inboxes
from memlint.memory.index_file import without_lines
from memlint.memory.memory import Memory
from memlint.memory.topics import Topics
from memlint.notes.text import quoted
from memlint.storage.layout import scope_of

_LIKELY_HOME = 0.12  # a cosine; one line shares few words with a page


def pages_behind(memory: Memory, source: str) -> list[str] | None:
    """Return the pages that have yet to take a source in, or None if it was filed with none."""
    pages = [
        page
        for page, ingested_sources in ingested_sources(memory).items()
        if any(filing.path == source for filing in ingested_sources)
    ]
    live = [page for page in pages if page in memory.graph.targets]
    return [page for page in live if source in freshness_by_age(memory, page).new_sources] if pages else None


def is_done(memory: Memory, capture: Capture) -> bool:
    """Return whether a source has been worked in: its pages have caught up, or it had none and now one links to it."""
    if capture.source is None:
        return False
    if (behind := pages_behind(memory, capture.source)) is not None:
        return not behind and memory.layer.history.gap is None
    return any(edge.source != capture.inbox for edge in memory.graph.inbound(capture.source))


def clear_done(draft: Draft, skipped: Set[str]) -> list[Capture]:
    memory, cleared = draft.memory, []
    for inbox in (inbox for inbox in inboxes(memory) if inbox not in skipped):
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
    homes = topics.nearest(capture.words, _LIKELY_HOME, 3)
    item = item._replace(summary=f"File {quoted(capture.text, 160)}, and remove its line.")
    if not homes:
        return item._replace(evidence=("No note is near it, so it needs a new one.",))
    is_masked = capture.text not in memory.document(capture.inbox).text
    return item._replace(
        evidence=tuple(f"likely home: {home}" for home in homes),
        command=() if is_masked else ("add", "--update", homes[0], "--append", capture.words),
    )
