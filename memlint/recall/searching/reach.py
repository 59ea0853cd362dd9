"""What a project may recall. Only a person's `--all` goes further."""

from pathlib import Path

from memlint.errors import MemlintError
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.recall.archive.location import archive_folder, every_archive_folder
from memlint.recall.archive.store import open_archive
from memlint.storage.project import Project


def every_memory(view: View) -> list[Memory]:
    """Return the view's layers and each memory repository that an indexed project has used, with all their scopes."""
    found = {memory.layer.identity: memory for memory in view.unscoped().layers}
    for folder in archive_folders(view, everywhere=True):
        with open_archive(folder) as archive:
            root = Path(archive.about.get("memory") or view.layer.root)
        if root.is_dir() and (layer := Project.here(view.project.at(root)).main).identity not in found:
            try:
                found[layer.identity] = view.read(layer)
            except MemlintError as error:
                raise MemlintError(f"in {root}: {error}") from None
    return list(found.values())


def archive_folders(view: View, everywhere: bool = False) -> list[Path]:
    """Return the archives of past sessions that exist, which are none for any reader but their owner."""
    folders = list(filter(Path.is_dir, every_archive_folder() if everywhere else [archive_folder(view.project)]))
    if folders and view.is_public:
        view.note_withheld()
    return [] if view.is_public else folders
