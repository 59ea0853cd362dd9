"""Where the hosts keep their memory, and where they should. Hooks ask too, so nothing slow is imported."""

from pathlib import Path

from memlint.files import read_file, replace_file
from memlint.hosts import HOST, HOSTS
from memlint.hosts.base import Host
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.setup.wiring_record import load_wiring, project_record
from memlint.storage.project import Project
from memlint.storage.watching import stamp_under


def hosts_of(project: Project) -> list[Host]:
    return [host for key, host in HOSTS.items() if key in project.agents]


def notes_memory(view: View) -> Memory:
    """Return the layer that takes what an agent remembers by itself."""
    return view.personal if view.project.is_guest and view.personal else view.main


def notes_folder(view: View) -> Path:
    """Return where the host should keep its memory. Worktrees share the main checkout's settings, and so its store."""
    memory = notes_memory(view)
    return (memory.layer.root if memory.layer.is_elsewhere else view.project.main_checkout) / memory.home().root


def told_folder(project: Project) -> Path | None:
    """Return where the host was told to keep its memory. None if it wasn't, or keeps none."""
    return HOST.settings.memory_folder(project.checkout.root, project.main_checkout)


def own_folders(project: Project, host: Host) -> list[Path]:
    """Return where a host's memory would be without memlint."""
    main, merged = project.main_checkout, load_wiring(project_record(project)).merged
    originals = {(main / path).resolve(): original for path, (original, _) in merged.items()}
    return host.settings.own_folders(main, originals)


def has_remembered_more(project: Project) -> bool:
    """Return whether anything has changed in the hosts' own memory since the last call."""
    folders = [str(folder) for host in hosts_of(project) for folder in own_folders(project, host)]
    file, stamp = project.checkout.state_folder / "remembered", str(stamp_under(folders)).encode()
    is_new = stamp != (read_file(file) or b"0")
    if is_new:
        replace_file(file, stamp)
    return is_new
