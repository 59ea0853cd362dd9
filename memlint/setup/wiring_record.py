"""What memlint added to the agents' files, kept so that all of it can be taken out again. Hooks read it too."""

import sys
from pathlib import Path
from typing import NamedTuple

from memlint.files import read_json, write_json
from memlint.hosts import HOST, HOSTS
from memlint.hosts.events import Json
from memlint.storage.build import build_id
from memlint.storage.project import Project

EVERY_PROJECT = "*"  # stands for a project in the user's record, for what `setup` wired


class Wiring(NamedTuple):
    """A project's paths run from its main checkout. The user's are whole."""

    program: list[str]
    build: str  # of the memlint that wrote it
    merged: dict[str, tuple[str | None, Json]]  # each settings file as it was without memlint, and what was added
    own: list[str]  # files that are memlint's alone
    skills: dict[str, int]  # a checksum of each file that was written
    folders: list[str]  # that were made for all these

    @property
    def paths(self) -> list[str]:
        return [*self.merged, *self.own, *self.skills]


class Needs(NamedTuple):
    """What one project needs in the user's own settings."""

    homes: dict[str, str]  # the folder of each of its agents' settings, and that agent's key
    stores: list[str]  # repositories outside it, which they write to


class UserWiring(NamedTuple):
    projects: dict[str, Needs]
    wirings: dict[str, Wiring]  # by home

    @property
    def paths(self) -> list[Path]:
        return [Path(path) for wiring in self.wirings.values() for path in wiring.paths]


NO_WIRING = Wiring([], "", {}, [], {}, [])


def this_program() -> list[str]:
    return [Path(sys.executable).as_posix(), "-P", "-m", "memlint"]


def load_wiring(project: Project) -> Wiring:
    fields = read_json(_project_record(project))
    if "original" in fields:  # version 1
        merged = {HOST.files.local_settings: (fields["original"], HOST.settings.released_additions(fields))}
        folders = {str(folder) for path in (*merged, *fields["skills"]) for folder in Path(path).parents[:-1]}
        return Wiring(fields["program"], "", merged, [], fields["skills"], sorted(folders))
    return Wiring(**fields) if fields else NO_WIRING


def save_wiring(project: Project, wiring: Wiring) -> None:
    _save(_project_record(project), wiring._asdict() if wiring.paths else None)


def load_user_wiring(data_folder: Path) -> UserWiring:
    fields = read_json(_user_record(data_folder))
    projects = {folder: Needs(**needs) for folder, needs in fields.get("projects", {}).items()}
    return UserWiring(projects, {home: Wiring(**wiring) for home, wiring in fields.get("wirings", {}).items()})


def save_user_wiring(data_folder: Path, record: UserWiring) -> None:
    wirings = {home: wiring._asdict() for home, wiring in record.wirings.items() if wiring.paths}
    projects = {folder: needs._asdict() for folder, needs in record.projects.items()}
    _save(_user_record(data_folder), {"projects": projects, "wirings": wirings} if projects or wirings else None)


def is_outdated(project: Project) -> bool:
    """Return whether an earlier build of this very install wired a project, or `setup`'s wiring doesn't know it."""
    for_user = load_user_wiring(project.data_folder)
    homes = (str(host.home) for host in HOSTS.values())
    wirings = [load_wiring(project), *(for_user.wirings.get(home, NO_WIRING) for home in homes)]
    is_upgraded = any(wiring.program == this_program() and wiring.build != build_id() for wiring in wirings)
    return is_upgraded or (project.settings.is_guest and str(project.main_checkout) not in for_user.projects)


def _project_record(project: Project) -> Path:
    return project.settings_file.with_suffix(".wiring.json")


def _user_record(data_folder: Path) -> Path:
    return data_folder / "agents.json"


def _save(file: Path, record: Json | None) -> None:
    if record is None:
        file.unlink(missing_ok=True)
        return
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)  # a host's settings may hold keys
    write_json(file, record)
