"""What the hosts have remembered by themselves, and which of it is new to the store."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memlint.git.snapshot import folder_snapshot
from memlint.hosts.base import Host
from memlint.hosts.settings import OwnMemory
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable
from memlint.setup.copy_notes import has_content
from memlint.setup.host_folders import hosts_of, own_folders
from memlint.setup.ledger import Ledger, digest_of, load_ledger
from memlint.storage.layout import HOST_INDEX, is_markdown
from memlint.storage.project import Project
from memlint.write.gate import safety_problem


class Source(NamedTuple):
    host: Host
    memory: OwnMemory


class Remembered(NamedTuple):
    host: Host
    folder: Path
    new: dict[str, bytes]
    names: set[str]  # of the old ones too
    index_lines: list[str]  # that are new
    left: list[str]  # symlinks, and files that aren't markdown


def sources_of(project: Project, hosts: list[Host], common: bool = False) -> Iterator[Source]:
    """Yield what the hosts keep on a project or, with `common`, on no project in particular."""
    stores = {project.main.root, project.personal_root} - {Path.home().resolve()}
    for host in hosts:
        for folder in own_folders(project, host):
            if not any(map(folder.resolve().is_relative_to, stores)):
                parts = host.settings.own_memory(project.worktrees, folder)
                yield from (Source(host, part) for part in parts if part.is_common == common and part.notes != {})


def read_new(source: Source, ledger: Ledger | None) -> Remembered:
    folder, files, _ = source.memory
    left, settled = [], set(ledger.settled if ledger else ())
    if files is None:
        snapshot = folder_snapshot(folder)
        names = [name for name in snapshot.files if is_markdown(name) and name not in snapshot.symlinks]
        files = {name: data for name, data in zip(names, snapshot.read_many(names), strict=True) if data}
        left = sorted(name for name in snapshot.files.keys() - names if not Path(name).name.startswith("."))
    new = {name: data for name, data in files.items() if digest_of(data) not in settled}
    lines = [line for line in _safe_lines(files.get(HOST_INDEX, b"")) if digest_of(line.encode()) not in settled]
    return Remembered(source.host, folder, new, set(files), lines, left)


def count_new(project: Project, hosts: list[Host], common: bool = False) -> int:
    """Return how many notes an import would bring. An index with no notes beside it is one."""
    found = (read_new(source, load_ledger(project)) for source in sources_of(project, hosts, common))
    return sum(map(_count, found))


def not_imported(project: Project) -> list[Path]:
    """Return the hosts' files that were held back, or written since the last import."""
    ledger = load_ledger(project)
    sources = sources_of(project, hosts_of(project)) if ledger else ()
    return [source.memory.folder / name for source in sources for name in read_new(source, ledger).new]


def _count(found: Remembered) -> int:
    notes = sum(name != HOST_INDEX and not safety_problem(name, data) for name, data in found.new.items())
    return notes or (found.names == {HOST_INDEX} and has_content("\n".join(found.index_lines)))


def _safe_lines(data: bytes) -> list[str]:
    """Return the lines of an index that the safety rules let pass."""
    try:
        document = Document(HOST_INDEX, data)
        pairs = zip(document.body.split("\n"), document.masked[document.header.body :].split("\n"), strict=True)
    except Unreadable:
        return []
    lines = [line for line, masked in pairs if line == masked and not safety_problem(HOST_INDEX, line.encode())]
    return lines if document.body.strip() else []
