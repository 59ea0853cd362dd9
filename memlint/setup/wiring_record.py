"""What memlint added to the agents' files, kept so that all of it can be taken out again. Hooks read it too."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from memlint.files import read_json, write_json
from memlint.hosts import HOST
from memlint.hosts.events import Json
from memlint.storage.cache import build_id
from memlint.storage.project import Project


class Wiring(NamedTuple):
    """A project's paths run from its main checkout. The user's are whole."""

    program: list[str]
    build: str  # of the memlint that wrote it
    merged: dict[str, tuple[str | None, Json]]  # each settings file as it was without memlint, and what was added
    own: list[str]  # files that are memlint's alone
    skills: dict[str, int]  # a checksum of each file that was written
    folders: list[str]  # that were made for all these
    projects: dict[str, dict[str, list[str]]]  # for the user's: the `agents` and `stores` that each project needs


NO_WIRING = Wiring([], "", {}, [], {}, [], {})


def this_program() -> list[str]:
    return [Path(sys.executable).as_posix(), "-P", "-m", "memlint"]


def project_record(project: Project) -> Path:
    return project.settings_file.with_suffix(".wiring.json")


def user_record(data_folder: Path) -> Path:
    return data_folder / "agents.json"


def load_wiring(record: Path) -> Wiring:
    """Return a record, which is empty if there is none."""
    fields: dict[str, Any] = read_json(record)
    if "original" in fields:  # version 1
        merged = {HOST.files.local_settings: (fields["original"], HOST.settings.released_additions(fields))}
        folders = {str(folder) for path in (*merged, *fields["skills"]) for folder in Path(path).parents[:-1]}
        return Wiring(fields["program"], "", merged, [], fields["skills"], sorted(folders), {})
    return Wiring(**fields) if fields else NO_WIRING


def save_wiring(record: Path, wiring: Wiring) -> None:
    """Keep it from other users, since a host's settings may hold keys."""
    if not any(wiring[2:]):
        record.unlink(missing_ok=True)
        return
    record.parent.mkdir(parents=True, exist_ok=True)
    record.touch(0o600)
    write_json(record, wiring._asdict())


def is_outdated(project: Project) -> bool:
    """Return whether an earlier build of this very install wired a project or the user's settings."""
    wirings = map(load_wiring, (project_record(project), user_record(project.data_folder)))
    return any(wiring.program == this_program() and wiring.build != build_id() for wiring in wirings)
