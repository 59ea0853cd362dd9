"""Where each project's archive is kept."""

import os
from contextlib import suppress
from pathlib import Path

from memlint.files import replace_file
from memlint.storage.project import Project
from memlint.storage.settings import data_folder, folder_key

_ARCHIVES = "archive"
DERIVED = "cache"  # in an archive's folder: all that can be built again from it


def archive_folder(project: Project) -> Path:
    """Return the folder of a project's archive, which may not exist yet."""
    pointer = _pointer(project)
    name, _, written_at = _read(pointer).partition("\n")
    # A copy of a repository has the pointer too, but is another project.
    is_copy = written_at != str(pointer) and os.path.exists(written_at)
    own = Path(name).name if name and not is_copy else folder_key(project.main_checkout)
    return project.data_folder / _ARCHIVES / own


def has_own_archive(folder: Path) -> bool:
    """Return whether a folder was once indexed as a project."""
    return (_archives() / folder_key(folder)).is_dir()


def make_archive_folder(project: Project) -> Path:
    folder, pointer = archive_folder(project), _pointer(project)
    if not folder.is_dir():
        private_folder(private_folder(_archives()) / folder.name)
        (folder / ".gitignore").write_text("*\n")  # the home folder may be a repository
    if pointer and _read(pointer) != (text := f"{folder.name}\n{pointer}"):
        with suppress(OSError):  # a read-only checkout is known by its path alone
            replace_file(pointer, os.fsencode(text))
    return folder


def every_archive_folder() -> list[Path]:
    return sorted(_archives().glob("*/"))


def private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(file: Path) -> Path:
    """Make a file that only its owner can read, if it is missing. SQLite gives a journal the same mode."""
    if not file.exists():
        private_folder(file.parent)
        file.touch(0o600)
    return file


def _archives() -> Path:
    return data_folder() / _ARCHIVES


def _pointer(project: Project) -> Path | None:
    """Return the file that names the archive and its own place, so that a repository keeps its archive when it is
    moved.
    """
    repository = project.checkout.repository
    return repository.common_dir / "memlint-archive" if repository else None


def _read(pointer: Path | None) -> str:
    return os.fsdecode(pointer.read_bytes()) if pointer and pointer.exists() else ""
