"""Telling the agent which of memory's claims are broken: as it breaks them, and as it meets them."""

from collections.abc import Iterable
from pathlib import Path

from memlint.agent.hooks.context import listing
from memlint.agent.hooks.event import Event
from memlint.files import inside
from memlint.memory.memory import Memory
from memlint.memory.startup import startup_files
from memlint.memory.truth.changes import broken_by
from memlint.memory.truth.judged_claims import corrections, is_reportable
from memlint.memory.truth.mentions import code_of
from memlint.memory.truth.verdict import Judged

_MOST = 8
_WIDTH = 400
_JUST_BROKEN = (
    "{change} made these lines of memory false. Once the change stands, correct them as part of it, "
    "since you know why. Leave a line that is still right."
)


def after_a_change(event: Event, files: list[str]) -> str:
    """Return what the uncommitted changes break: those to some files, or all."""
    broken = []
    for memory in event.view.layers:
        code = code_of(memory)
        code.is_newer_than_notes = True
        changes = [change for change in code.pending if change.path in files or not files]
        broken += [(memory, claim) for claim in broken_by(memory, changes) if is_reportable(memory, claim)]
    change = f"Your edit of {', '.join(files)}" if files else "The uncommitted changes"
    return _listing(event, _JUST_BROKEN.format(change=change), broken)


def in_startup_files(event: Event) -> str:
    loaded = ((memory, [file.path for file in startup_files(memory)]) for memory in event.view.layers)
    return of_notes(event, "The code contradicts these lines of the memory that you have loaded:", loaded)


def notes_among(event: Event, files: list[Path]) -> list[tuple[Memory, list[str]]]:
    """Return those of the files that are memory, by layer."""
    return [
        (memory, [path for path in inside(memory.layer.root, files) if path in memory.places])
        for memory in event.view.writable
    ]


def of_notes(event: Event, title: str, notes: Iterable[tuple[Memory, list[str]]]) -> str:
    return _listing(event, title, [(memory, claim) for memory, paths in notes for claim in corrections(memory, paths)])


def _listing(event: Event, title: str, broken: list[tuple[Memory, Judged]]) -> str:
    """Return a line for each of the claims that the session has not been told of."""
    lines = [
        f"{event.location(memory.layer.root, claim.path)}:{claim.mention.line}: {claim.correction}"
        for memory, claim in broken
        if event.session.claim(f"{memory.layer.root / claim.path} {claim.mention.claim} {claim.verdict.swap}")
    ]
    text = listing(title, lines, _MOST, _WIDTH)
    return f"{text} (`memlint claims --broken` lists them)" if len(lines) > _MOST else text
