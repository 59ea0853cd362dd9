"""Instructions and indexes that the host can't load by itself, in pages that each fit one hook's answer."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from memlint.agent.hooks.context import ROOM, clipped, inert, listing, paragraphs, units
from memlint.agent.hooks.event import Event
from memlint.hosts.claude.settings import auto_memory_folder, notes_folder
from memlint.hosts.loading import loaded_text
from memlint.memory.memory import Memory
from memlint.memory.startup import StartupFile, startup_files
from memlint.notes.document import Document

# The first page shares its answer with the briefing. Together they hold what `context-budget` allows by default.
_PAGE_SIZES = (5_000, ROOM - 300, ROOM - 1_300)
_OPENING = "Loaded by memlint, from this project's memory. Links are relative to each file."


def startup_page(event: Event) -> str:
    files = [(file.location, _text(file)) for file in _not_loaded(event.memory)]
    pages = []
    for size in _PAGE_SIZES:
        page, files = _fill(files, size)
        pages.append(page)
    if not (page := pages[event.page - 1]):
        return ""
    is_last = event.page == len(pages)
    left_out = listing("These did not fit. Read them now:", (str(file) for file, _ in files if is_last), 5, 180)
    part = f" Part {event.page} of {len(list(filter(None, pages)))}." if pages[1] else ""
    return paragraphs(_OPENING + part, page, left_out)


def _not_loaded(memory: Memory) -> Iterator[StartupFile]:
    workspace = memory.workspace
    own_index = memory.home().index_path if auto_memory_folder(workspace) == notes_folder(memory) else None
    for file in startup_files(memory):
        is_own = file.memory is memory
        in_project = is_own and workspace.project is workspace and not (workspace.scope and file.is_scoped)
        if not (is_own and file.path == own_index) and not (in_project and file.tier != "index"):
            yield file


def _text(file: StartupFile) -> str:
    document = file.memory.document(file.path)
    facts = file.memory.host.files[file.path]
    if file.tier == "index" and facts.cut is not None:  # as the host would cut it
        document = Document(file.path, document.text[: facts.cut].encode())
    return inert(loaded_text(document))


def _fill(files: list[tuple[Path, str]], room: int) -> tuple[str, list[tuple[Path, str]]]:
    """One page, and what is left for the next."""
    blocks: list[str] = []
    for at, (location, text) in enumerate(files):
        heading = inert(f"Contents of {location.as_posix()}:\n")
        kept = clipped(text, room - units(heading), ending="")
        # A line is split only if no page could hold it.
        if kept != text and blocks and not text.startswith(f"{kept}\n"):
            return paragraphs(*blocks), files[at:]
        blocks.append(heading + kept if text else "")
        room -= units(blocks[-1]) + 2
        if kept != text:
            return paragraphs(*blocks), [(location, text[len(kept) :].lstrip("\n")), *files[at + 1 :]]
    return paragraphs(*blocks), []
