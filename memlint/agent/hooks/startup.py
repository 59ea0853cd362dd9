"""Instructions and indexes that the host can't load by itself, in pages that each fit one hook's answer."""

from itertools import groupby
from pathlib import Path

from memlint.agent.hooks.context import ROOM, clipped, defused, listing, paragraphs, utf16_length
from memlint.agent.hooks.event import Event
from memlint.agent.hooks.repeats import without_repeats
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
from memlint.setup.host_folders import configured_memory_folder, notes_folder, notes_memory

# The first page shares its answer with the briefing. Together they hold what `context-budget` allows by default.
_PAGE_SIZES = (5_000, ROOM - 300, ROOM - 1_300)
_WHOLE = ALL_PAGES - 2 * ROOM  # where one answer can hold it all
_OPENING = f"{START_WORDS}, from this project's memory. Links are relative to each file."
_OUT_OF_REACH = " If your tools can't open a note there, use memlint's `read` tool."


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
    found, cut = _found_by_itself(event)
    layers = view.with_notes if host is HOST else view.layers
    files = {(memory, file.path): file for memory in layers for file in startup_files(memory)}
    files = {key: file for key, file in files.items() if key not in found} | {(view.code, f.path): f for f in cut}
    ordered = sorted(files.items(), key=lambda pair: pair[1].tier == "index")
    texts = [
        (location, _with_origin(memory, "\n".join(_text(memory, file) for _, file in group)))
        for (memory, location), group in groupby(ordered, lambda pair: (pair[0][0], _location(*pair[0])))
    ]
    others = host.settings.also_loaded(view.project.main_checkout, event.sent.launch_folder) if texts else []
    loaded = [(read_file(file) or b"").decode(errors="replace") for file in others]
    loaded += () if host is HOST else found.values()
    return [(location, without_repeats(text, loaded)) for location, text in texts] if any(loaded) else texts


def _location(memory: Memory, path: str) -> Path:
    """Return where a file is. An index's supplements have a line each, and are given as one."""
    store = memory.store_of(path) if path in memory.host.supplements else None
    return memory.layer.root / (f"{store.supplement_prefix}*.md" if store else path)


def _with_origin(memory: Memory, text: str) -> str:
    name = memory.layer.shared_as
    return (
        defused(f"(Shared by {name}. Where they differ, this project's memory wins.)\n{text}")
        if name and text
        else text
    )


def _found_by_itself(event: Event) -> tuple[dict[tuple[Memory, str], str], list[StartupFile]]:
    """Return what the host loads of each file of memory, and the files of which that is only the start."""
    view, host, agent = event.view, event.host, agent_named(event.host.name)
    found, cut = {}, []
    if host is not HOST or not view.layer.is_elsewhere:
        default_rules = (f for f in view.code.host.at_launch() if f.tier == "rules" and host.reads_default_rules)
        for file in (f for f in (*view.code.host.at_launch("", agent), *default_rules) if f.tier != "index"):
            data = read_file(view.code.layer.root / file.path) or b""
            caps = [cap.limit for cap in agent.caps if cap.unit == "byte" and file.path.endswith(cap.files)]
            found[view.code, file.path] = data[: min(caps, default=None)].decode(errors="replace")
            cut += [file] if caps and len(data) > min(caps) else []
    # A session that began before its project joined has not been told where its memory is.
    if (
        host is HOST
        and configured_memory_folder(view.project) == notes_folder(view)
        and not event.session.has_seen(JOINED)
    ):
        found[notes_memory(view), notes_memory(view).home().index_path or ""] = ""
    return found, cut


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
        kept = clipped(text, room - utf16_length(heading), ending="")
        # A line is split only if no page could hold it.
        if kept != text and blocks and not text.startswith(f"{kept}\n"):
            return paragraphs(*blocks), files[at:]
        blocks.append(heading + kept if text else "")
        room -= utf16_length(blocks[-1]) + 2
        if kept != text:
            return paragraphs(*blocks), [(location, text[len(kept) :].lstrip("\n")), *files[at + 1 :]]
    return paragraphs(*blocks), []
