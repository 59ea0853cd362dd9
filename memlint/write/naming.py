"""File names for notes, which stay inside their store and work on every system."""

import re
from datetime import date

from memlint.errors import Refused
from memlint.files import WINDOWS_DEVICE
from memlint.git.snapshot import path_snapshot
from memlint.hosts.agents import INSTRUCTION_FILES
from memlint.memory.draft import Draft
from memlint.notes.words import slugify
from memlint.storage.config import Config
from memlint.storage.layout import Role
from memlint.storage.roles import find_layout

_MAX_STEM = 60  # characters, of up to four bytes each: file systems allow 255 bytes
_DERIVED_STEM = 48
# Windows keeps some for devices, and where letter case doesn't count the host would load the others.
_RESERVED = f"(?i){WINDOWS_DEVICE}|com0|lpt0|memory|" + "|".join(re.escape(name[:-3]) for name in INSTRUCTION_FILES)


def file_stem(name: str) -> str:
    """Return a name as a file's: itself if it is fit to be one, and otherwise its slug."""
    if re.search(r"^[/\\~]|^[A-Za-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)", name):
        raise Refused(f"{name!r} is a path that leaves the store. Give a plain name.")
    stem = name.removesuffix(".md")
    if not re.fullmatch(rf"\w[\w-]{{0,{_MAX_STEM - 1}}}", stem):
        stem = slugify(stem, _MAX_STEM)
    if not stem:
        raise Refused(f"{name!r} has no letters or digits to name a file by. Give another name.")
    return stem if _names_a_note(stem) else f"{stem.lower()}-note"


def new_note_path(draft: Draft, folder: str, name: str | None, description: str, day: date | None = None) -> str:
    """Return where a new note goes. Without a name, it is called after its description."""
    stem = file_stem(name or slugify(description, _DERIVED_STEM) or "note")
    if day and not stem.startswith(str(day)):
        stem = f"{day}-{stem}"
    if name is None or day:
        return draft.free_path(folder + stem)
    if existing := namesake(draft, f"{folder}{stem}.md"):
        raise Refused(f"{existing} already exists. Update that note: `memlint add --update {existing}`.")
    return f"{folder}{stem}.md"


def namesake(draft: Draft, path: str) -> str | None:
    """Return the file that has this path on a system where letter case doesn't count."""
    if draft.read(path) is not None:
        return path
    folded = path.casefold()
    return next((other for other in draft.base.snapshot.files if other.casefold() == folded), None)


def _names_a_note(stem: str) -> bool:
    """Return whether a file of this name would be a note. `index.md` would be an index, and `log.md` a log."""
    path = f"store/{stem}.md"
    sample = path_snapshot([path])
    return (
        not re.fullmatch(_RESERVED, stem) and find_layout(sample, Config(), ("store",)).places[path].role == Role.NOTE
    )
