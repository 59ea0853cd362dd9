"""The essentials that a summary must not lose: the user's own words, the files in hand, and what still fails."""

from memlint.agent.hooks.context import listing, paragraphs
from memlint.agent.hooks.event import Event
from memlint.recall.archive.intake import Transcript
from memlint.recall.archive.location import make_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.recall.recoveries import edited_files, still_failing
from memlint.recall.searching.indexing import index_session

_SECONDS = 10
_LATEST_PROMPTS = 3


def archive_session(event: Event) -> None:
    """Archive the session so far. Prompts are kept there and nowhere else, so that `forget` reaches them."""
    index_session(event.project, Transcript(event.host, event.sent.transcript), _SECONDS)


def essentials(event: Event) -> str:
    with open_archive(make_archive_folder(event.project), wait=_SECONDS) as archive:
        prompts = [text for text in archive.prompts(event.session.id) if text[:1] != "/"]
    steps = event.session.steps()
    failures = (f"`{step.subject}`: {step.detail}" for step in still_failing(steps))
    return paragraphs(
        listing("Before compaction, the user first asked:", prompts[:1], 1, 500),
        listing("And last:", prompts[1:][-_LATEST_PROMPTS:], _LATEST_PROMPTS, 250),
        listing("Files edited so far:", edited_files(reversed(steps)), 8, 80),
        listing("Commands that failed when last run:", failures, 2, 200),
    )
