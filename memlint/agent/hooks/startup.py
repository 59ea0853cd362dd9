"""Instructions and indexes that the host can't load by itself, in pages that each fit one hook's answer."""

from pathlib import Path

from memlint.agent.hooks.context import ROOM, clipped, defused, listing, paragraphs, units
from memlint.agent.hooks.event import Event
from memlint.hosts.loading import loaded_text
from memlint.memory.loading import StartupFile
from memlint.memory.memory import Memory
from memlint.memory.startup import startup_files
from memlint.memory.template import without_boilerplate
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.setup.host_folders import notes_folder, told_folder
from memlint.storage.layout import scope_of

# The first page shares its answer with the briefing. Together they hold what `context-budget` allows by default.
_PAGE_SIZES = (5_000, ROOM - 300, ROOM - 1_300)
_OPENING = "Loaded by memlint, from this project's memory. Links are relative to each file."


def startup_page(event: Event) -> str:
    files = [(memory.layer.root / file.path, _text(memory, file)) for memory, file in _not_loaded(event.view)]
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


def _not_loaded(view: View) -> list[tuple[Memory, StartupFile]]:
    """Return the start-up files that the host won't find by itself. Instructions come before indexes."""
    layer, own_index = (
        view.layer,
        view.main.home().index_path if told_folder(view.project) == notes_folder(view) else None,
    )

    def is_found(file: StartupFile) -> bool:
        is_in_project = not layer.is_elsewhere and not (layer.scope and scope_of(file.path))
        return file.path == own_index or (is_in_project and file.tier != "index")

    files = [(memory, file) for memory in view.with_notes for file in startup_files(memory)]
    missing = [(memory, file) for memory, file in files if memory is not view.main or not is_found(file)]
    return sorted(missing, key=lambda pair: pair[1].tier == "index")


def _text(memory: Memory, file: StartupFile) -> str:
    document = memory.document(file.path)
    facts = memory.host.files[file.path]
    if file.tier == "index" and facts.cut is not None:  # as the host would cut it
        document = Document(file.path, document.text[: facts.cut].encode())
    return defused(without_boilerplate(loaded_text(document)))


def _fill(files: list[tuple[Path, str]], room: int) -> tuple[str, list[tuple[Path, str]]]:
    """Return one page, and what is left for the next."""
    blocks: list[str] = []
    for at, (location, text) in enumerate(files):
        heading = defused(f"Contents of {location.as_posix()}:\n")
        kept = clipped(text, room - units(heading), ending="")
        # A line is split only if no page could hold it.
        if kept != text and blocks and not text.startswith(f"{kept}\n"):
            return paragraphs(*blocks), files[at:]
        blocks.append(heading + kept if text else "")
        room -= units(blocks[-1]) + 2
        if kept != text:
            return paragraphs(*blocks), [(location, text[len(kept) :].lstrip("\n")), *files[at + 1 :]]
    return paragraphs(*blocks), []
