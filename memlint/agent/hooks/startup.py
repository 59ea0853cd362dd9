"""Instructions and indexes that the host can't load by itself, in pages that each fit one hook's answer."""

import re
from collections.abc import Set
from pathlib import Path

from memlint.agent.hooks.context import ROOM, clipped, defused, listing, paragraphs, units
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.upkeep import JOINED
from memlint.files import read_file
from memlint.hosts import HOST
from memlint.hosts.agents import agent_named
from memlint.hosts.events import ALL_PAGES, START_WORDS
from memlint.hosts.loading import loaded_text
from memlint.memory.loading import StartupFile
from memlint.memory.memory import Memory
from memlint.memory.startup import startup_files
from memlint.memory.template import without_boilerplate
from memlint.notes.document import Document
from memlint.setup.host_folders import notes_folder, notes_memory, told_folder

# The first page shares its answer with the briefing. Together they hold what `context-budget` allows by default.
_PAGE_SIZES = (5_000, ROOM - 300, ROOM - 1_300)
_WHOLE = ALL_PAGES - 2 * ROOM  # where one answer can hold it all
_OPENING = f"{START_WORDS}, from this project's memory. Links are relative to each file."
_OUT_OF_REACH = " If your tools can't open a note there, use memlint's `read` tool."
_TELLING = 20  # characters, in a line that two files don't share by chance


def startup_page(event: Event) -> str:
    files, pages = _not_loaded(event), []
    for size in (_WHOLE,) if event.room >= ALL_PAGES else _PAGE_SIZES:
        page, files = _fill(files, size)
        pages.append(page)
    if not (page := pages[event.page - 1]):
        return ""
    is_last = event.page == len(pages)
    left_out = listing("These did not fit. Read them now:", (str(file) for file, _ in files if is_last), 5, 180)
    part = f" Part {event.page} of {len(list(filter(None, pages)))}." if any(pages[1:]) else ""
    is_shut_out = event.host is not HOST and any(layer.is_elsewhere for layer in event.view.note_layers)
    return paragraphs(_OPENING + part + _OUT_OF_REACH * is_shut_out, page, left_out)


def _not_loaded(event: Event) -> list[tuple[Path, str]]:
    """Return the start-up files that the host won't find by itself, with their texts. Indexes come last."""
    view, host = event.view, event.host
    agent, layers = agent_named(host.name), view.with_notes if host is HOST else view.layers
    code = None if host is HOST and view.layer.is_elsewhere else view.code
    own = {*code.host.at_launch("", agent), *_default_rules(event)} if code else set()
    found = {(code, file.path) for file in own if file.tier != "index"}
    # A session that began before its project joined has not been told where its memory is.
    if host is HOST and told_folder(view.project) == notes_folder(view) and not event.session.has_seen(JOINED):
        found.add((notes_memory(view), notes_memory(view).home().index_path or ""))
    files = [(memory, file) for memory in layers for file in startup_files(memory) if (memory, file.path) not in found]
    files.sort(key=lambda pair: pair[1].tier == "index")
    texts = [(memory.layer.root / file.path, _text(memory, file)) for memory, file in files]
    if host is HOST:
        return texts
    # People copy their instructions for each agent, and what an agent remembered is in its own index too.
    loaded = [memory.document(path).text for memory, path in found if memory]
    loaded += (
        (read_file(file) or b"").decode(errors="replace")
        for file in host.settings.also_loaded(event.sent.launch_folder)
    )
    known = {line.strip() for text in loaded for line in text.split("\n")}
    return [(location, _without(text, known)) for location, text in texts]


def _default_rules(event: Event) -> list[StartupFile]:
    files = event.view.code.host.at_launch() if event.host.reads_default_rules else []
    return [file for file in files if file.tier == "rules"]


def _without(text: str, known: Set[str]) -> str:
    """Return a text less the lines that the agent has, or nothing if only headings and imports would be left."""
    lines = [line for line in text.split("\n") if len(line.strip()) < _TELLING or line.strip() not in known]
    is_new = any(line.strip() not in known and not re.fullmatch(r"#.*|@\S+|", line.strip()) for line in lines)
    return "\n".join(lines).strip() if is_new else ""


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
