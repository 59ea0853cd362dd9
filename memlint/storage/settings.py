"""A project's settings on this machine, and the user's. They are never tracked, so a clone can't set them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memlint.errors import MemlintError
from memlint.files import read_json
from memlint.git.repository import Repository
from memlint.git.urls import parse_url
from memlint.hosts import HOST
from memlint.storage.cache import Cache


class SharedLink(NamedTuple):
    root: str
    scope: str | None  # that is in sight besides the top level
    url: str | None

    @property
    def name(self) -> str:
        return parse_url(self.url).name if self.url else Path(self.root).name


class LocalSettings(NamedTuple):
    memory: str | None = None  # the root of the linked memory repository; None for the project's own
    scope: str | None = None
    sync: bool = False  # at the start and the end of an agent's session
    agents: Sequence[str] = (HOST.key,)  # that are wired to it
    is_guest: bool = False  # `setup` joined it, and nobody has linked it
    shared: Sequence[SharedLink] = ()


class UserSettings(NamedTuple):
    """What `setup` chose."""

    memory: str | None = None  # the repository that is the personal store, and serves projects that have no memory
    sync: bool = False
    agents: Sequence[str] = ()


def data_folder() -> Path:
    """Return where memlint keeps what belongs to the user, and is no cache."""
    import platformdirs

    return platformdirs.user_data_path("memlint", appauthor=False)


def known_data_folder(cache: Cache) -> Path:
    """Return `data_folder()` without its slow import, for as long as the variables that decide it stay."""
    environment = ascii([os.environ.get(name) for name in ("HOME", "XDG_DATA_HOME", "USERPROFILE", "LOCALAPPDATA")])
    return Path(cache.remember("data folder", environment, lambda: str(data_folder())))


def folder_key(root: Path) -> str:
    """Return a file name that stands for a folder."""
    return f"{root.name[:40]}-{crc32(os.fsencode(root)):08x}"


def settings_file(root: Path, repository: Repository | None) -> Path:
    return (
        repository.common_dir / "memlint.json" if repository else data_folder() / "folders" / f"{folder_key(root)}.json"
    )


def load_settings(file: Path) -> LocalSettings:
    try:
        settings = LocalSettings(**read_json(file))
        return settings._replace(shared=tuple(SharedLink(*link) for link in settings.shared))
    except (MemlintError, TypeError):
        raise MemlintError(f"{file} is damaged. Delete it, and run `memlint link` again.") from None


def user_settings_file(data: Path) -> Path:
    return data / "setup.json"


def load_user_settings(data: Path) -> UserSettings:
    try:
        return UserSettings(**read_json(user_settings_file(data)))
    except (MemlintError, TypeError):
        raise MemlintError(f"{user_settings_file(data)} is damaged. Delete it, and run `memlint setup`.") from None
