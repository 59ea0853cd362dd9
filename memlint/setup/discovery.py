"""Finding the projects that agents on this machine have worked in."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memlint.errors import MemlintError
from memlint.hosts import HOSTS
from memlint.hosts.base import Host
from memlint.setup.importing import count_new, own_memories
from memlint.setup.wiring_record import load_wiring, user_record
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project
from memlint.storage.settings import data_folder


def find_projects(hosts: list[Host], memory: Path, options: ProjectOptions) -> list[Project]:
    """Return each project once, at its main checkout. A folder outside git counts only if an agent has notes on it."""
    folders = {*map(Path, load_wiring(user_record(data_folder())).projects)}
    folders.update(folder for host in hosts for folder in _worked_in(host))
    projects: dict[Path, Project] = {}
    for folder in sorted(filter(Path.is_absolute, folders)):
        with suppress(MemlintError, OSError):  # it is gone, or another user's
            main = Project.here(options._replace(folder=folder.resolve(strict=True))).main_checkout
            projects.setdefault(main, Project.here(options._replace(folder=main)))
    return [project for _, project in sorted(projects.items()) if _can_join(project, hosts, memory)]


def _worked_in(host: Host) -> Iterator[Path]:
    yield from host.settings.known_folders()
    for file in host.transcripts.find() if host.has_hooks else ():
        if launch := host.transcripts.launch(file):
            yield Path(launch.folder)


def _can_join(project: Project, hosts: list[Host], memory: Path) -> bool:
    root, home = project.main_checkout, Path.home().resolve()
    not_projects = (memory, project.data_folder, *(host.home for host in HOSTS.values()))
    if home.is_relative_to(root) or any(root.is_relative_to(folder.resolve()) for folder in not_projects):
        return False
    if project.checkout.repository or project.settings_file.exists():
        return not project.left_mark.exists()
    sources = ((host, own) for host, own in own_memories(project, hosts) if not own.is_common)
    return not project.left_mark.exists() and any(count_new(project, host, own) for host, own in sources)
