"""Bringing the agents' files from what a record says was added to what is wanted now, which may be nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memlint.files import read_file, replace_file, within
from memlint.hosts.settings import Additions
from memlint.resources import PLUGIN
from memlint.setup.settings_files import SettingsFile
from memlint.setup.wiring_record import Wiring, this_program
from memlint.storage.build import build_id


class Writes(NamedTuple):
    files: dict[Path, bytes | None]
    folders: list[Path]  # to remove if they are empty, the deepest first


def shipped_skills(folders: Iterable[Path]) -> dict[Path, bytes]:
    """Return each skill by its place in each of the folders, past any symlinked folder."""
    skills = sorted(PLUGIN.glob("skills/*/SKILL.md"))
    return {(place / file.parent.name).resolve() / file.name: file.read_bytes() for place in folders for file in skills}


def plan_writes(
    root: Path | None, before: Wiring, wanted: Additions, skills: dict[Path, bytes]
) -> tuple[Wiring, Writes]:
    """Return the new record and what to write. A skill that the user wrote or changed is never replaced or removed."""

    def name(file: Path) -> str:
        return (root and within(file, root)) or file.as_posix()

    def located(path: str) -> Path:
        return root / path if root else Path(path).resolve()

    def is_in_place(path: str) -> bool:  # a pull may have put a symlink there, which leads anywhere
        return located(path).resolve() == located(path)

    after, wanted = before._replace(merged={}, own=[], skills={}), {file.resolve(): v for file, v in wanted.items()}
    writes: dict[Path, bytes | None] = {located(path): None for path in before.own if is_in_place(path)}
    unchanged = (path for path, checksum in before.skills.items() if _checksum(located(path)) == checksum)
    writes |= {located(path): None for path in unchanged if is_in_place(path)}
    for file, data in skills.items():
        if file in writes or not os.path.lexists(file):
            writes[file], after.skills[name(file)] = data, crc32(data)
    earlier = {located(path): entry for path, entry in before.merged.items() if is_in_place(path)}
    for file in {**earlier, **wanted}:
        if isinstance(values := wanted.get(file, {}), str):
            writes[file] = values.encode()
            after.own.append(name(file))
            continue
        settings = SettingsFile(file)
        original, added = earlier.get(file, (settings.text, {}))
        # Left as it is if it can be: a host may trust each hook by its place in the list.
        if not (values and values == added and settings.holds(added)):
            original = settings.without_memlint(original, added)
            text = settings.with_values(original, values) if values else original
            writes[file] = None if text is None else text.encode(errors="surrogateescape")
        if values:
            after.merged[name(file)] = (original, values)
    around = {folder for path in (*after.merged, *after.own, *after.skills) for folder in located(path).parents}
    made = {*map(located, filter(is_in_place, before.folders)), *(folder for folder in around if not folder.exists())}
    after = after._replace(program=this_program(), build=build_id(), folders=sorted(map(name, made & around)))
    return after, Writes(writes, sorted(made - around, reverse=True))


def carry_out(writes: Writes) -> None:
    for file, data in writes.files.items():
        replace_file(file, data)
    for folder in writes.folders:
        with suppress(OSError):  # it holds more
            folder.rmdir()


def missing(wanted: Additions) -> Iterator[Path]:
    """Yield the files that lack something of what is wanted."""
    for file, values in wanted.items():
        if not (read_file(file) == values.encode() if isinstance(values, str) else SettingsFile(file).holds(values)):
            yield file


def _checksum(file: Path) -> int:
    return crc32(read_file(file) or b"")
