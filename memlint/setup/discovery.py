"""Finding the projects that agents on this machine have worked in."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memlint.errors import MemlintError
from memlint.hosts.base import Host
from memlint.setup.host_folders import own_folders
from memlint.setup.remembered import count_new
from memlint.setup.wiring_record import load_user_wiring
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project
from memlint.storage.settings import data_folder
from memlint.storage.watching import FileStamps


def find_projects(hosts: list[Host], memory: Path, options: ProjectOptions) -> list[Project]:
    """Return the projects to set up. A folder outside git counts only if an agent has notes on it."""
    able = [project for project in known_projects(hosts, options) if _can_join(project, hosts, memory)]
    return [project for project in able if not _holds_projects(project, able)]


def left_out(hosts: list[Host], projects: list[Project]) -> dict[str, int]:
    """Return each folder of an agent's memory that is none of these projects', and how many notes it has."""
    taken = {folder for project in projects for host in hosts for folder in own_folders(project, host)}
    others = (folder for host in hosts for folder in host.settings.every_own_folder() if folder not in taken)
    return {str(folder): notes for folder in others if (notes := len(FileStamps().files(str(folder))))}


def known_projects(hosts: list[Host], options: ProjectOptions) -> list[Project]:
    """Return each project that is wired, or that one of the hosts has worked in: once, at its main checkout."""
    folders = {*map(Path, load_user_wiring(data_folder()).projects)}
    folders.update(folder for host in hosts for folder in _worked_in(host))
    projects: dict[Path, Project] = {}
    for folder in sorted(filter(Path.is_absolute, folders)):
        with suppress(MemlintError, OSError):  # it is gone, or another user's
            here = Project.here(options._replace(folder=folder.resolve(strict=True), stores=()))
            if here.main_checkout not in projects:
                projects[here.main_checkout] = Project.here(here.at(here.main_checkout))
    return [project for _, project in sorted(projects.items())]


def _worked_in(host: Host) -> Iterator[Path]:
    yield from host.settings.known_folders()
    for file in host.transcripts.find() if host.has_hooks else ():
        if launch := host.transcripts.launch(file):
            yield Path(launch.folder)


def _can_join(project: Project, hosts: list[Host], memory: Path) -> bool:
    if project.main_checkout.is_relative_to(memory) or not project.is_for_work:
        return False
    return bool(project.checkout.repository or project.settings_file.exists() or count_new(project, hosts))


def _holds_projects(project: Project, others: list[Project]) -> bool:
    """Return whether it is a plain folder that others are kept in. Linked, it would stand for each of them."""
    root = project.main_checkout
    is_plain = not (project.checkout.repository or project.settings_file.exists())
    return is_plain and (any(root in other.main_checkout.parents for other in others) or any(root.glob("*/.git")))
