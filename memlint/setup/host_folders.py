"""Where the hosts keep their memory, and where they should. Hooks ask too, so nothing slow is imported."""

import os
from pathlib import Path

from memlint.files import read_file, replace_file
from memlint.hosts import HOST, HOSTS
from memlint.hosts.base import Host
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.setup.project_files import why_not_private
from memlint.setup.wiring_record import load_wiring
from memlint.storage.project import Project
from memlint.storage.watching import FileStamps


def hosts_of(project: Project) -> list[Host]:
    return [host for key, host in HOSTS.items() if key in project.agents]


def notes_memory(view: View) -> Memory:
    """Return the layer that takes what an agent remembers by itself."""
    return view.personal if view.project.is_guest and view.personal else view.main


def notes_folder(view: View) -> Path:
    """Return where the host should keep its memory. Worktrees share the main checkout's settings, and so its store."""
    memory = notes_memory(view)
    return (memory.layer.root if memory.layer.is_elsewhere else view.project.main_checkout) / memory.home().root


def configured_memory_folder(project: Project) -> Path | None:
    """Return where the host was told to keep its memory. None if it wasn't, or keeps none."""
    return HOST.settings.memory_folder(project.checkout.root, project.main_checkout)


def own_folders(project: Project, host: Host) -> list[Path]:
    """Return where a host's memory would be without memlint."""
    main, merged = project.main_checkout, load_wiring(project).merged
    originals = {(main / path).resolve(): original for path, (original, _) in merged.items()}
    local = main / HOST.files.local_settings
    if host is HOST and local.resolve() not in originals and os.path.lexists(local) and why_not_private(project, local):
        originals[local.resolve()] = None  # or a clone could name any folder of the user's
    return host.settings.own_folders(project.worktrees, originals)


def own_memory_stamp(project: Project) -> bytes:
    """Return a value that changes whenever the hosts' own memory does."""
    folders = [str(folder) for host in hosts_of(project) for folder in own_folders(project, host)]
    return str(FileStamps().stamp(folders)).encode()


def has_remembered_more(project: Project) -> bool:
    return own_memory_stamp(project) != (read_file(_stamp_file(project)) or b"0")


def mark_imported(project: Project, stamp: bytes) -> None:
    replace_file(_stamp_file(project), stamp)


def _stamp_file(project: Project) -> Path:
    return project.checkout.state_folder / "remembered"
