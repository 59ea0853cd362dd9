"""A project's settings on this machine. They are never tracked, so a clone can't set them."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memlint.errors import MemlintError
from memlint.git.repository import Repository


class LocalSettings(NamedTuple):
    memory: str | None = None  # the root of the linked memory repository; None for the project's own
    scope: str | None = None
    sync: bool = False  # at the start and the end of an agent's session


def data_folder() -> Path:
    """Where memlint keeps what belongs to the user, and is no cache."""
    import platformdirs

    return platformdirs.user_data_path("memlint", appauthor=False)


def folder_key(root: Path) -> str:
    """A file name that stands for a folder."""
    return f"{root.name[:40]}-{crc32(os.fsencode(root)):08x}"


def settings_file(root: Path, repository: Repository | None) -> Path:
    return (
        repository.common_dir / "memlint.json" if repository else data_folder() / "folders" / f"{folder_key(root)}.json"
    )


def load_settings(root: Path, repository: Repository | None) -> LocalSettings:
    file = settings_file(root, repository)
    try:
        return LocalSettings(**json.loads(file.read_bytes()))
    except FileNotFoundError:
        return LocalSettings()
    except (ValueError, TypeError):
        raise MemlintError(f"{file} is damaged. Delete it, and run `memlint link` again.") from None


def save_settings(root: Path, repository: Repository | None, settings: LocalSettings | None) -> None:
    from memlint.files import replace_file

    replace_file(
        settings_file(root, repository), json.dumps(settings._asdict(), indent=2).encode() if settings else None
    )
