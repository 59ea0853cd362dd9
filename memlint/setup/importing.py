"""Bringing in what the hosts remembered by themselves. Originals always stay."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from memlint.git.commits import commit_files
from memlint.git.repository import Repository
from memlint.git.snapshot import folder_snapshot
from memlint.hosts import HOST
from memlint.hosts.base import Host
from memlint.hosts.loading import measure
from memlint.hosts.settings import OwnMemory
from memlint.lint.engine import Linter
from memlint.memory.draft import Draft
from memlint.memory.personal import draft_for, personal_draft
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.notes.edits import decode
from memlint.notes.header_edits import with_fields
from memlint.notes.limits import Unreadable
from memlint.setup.copy_notes import copy_index, copy_notes, has_content, list_unlisted
from memlint.setup.copying_back import home_notes
from memlint.setup.host_folders import has_remembered_more, hosts_of, own_folders
from memlint.setup.ledger import Ledger, digest_of, ledger_for, load_ledger, save_ledger
from memlint.storage.history import IMPORT_SUBJECT
from memlint.storage.layout import HOST_INDEX, is_markdown
from memlint.storage.personal_scope import create_personal_store
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate, objection


class Imported(NamedTuple):
    source: Path
    destination: Path
    is_personal: bool
    files: list[str]  # that were written, from the destination's repository
    notes: int
    renamed: dict[str, str]  # those whose names were taken
    held: dict[str, str]  # and why
    commit_problem: str | None
    left: list[str]  # symlinks, and files that aren't markdown
    findings: dict[str, int]  # in the files that were written, by severity
    uncommitted: list[str]  # indexes that held changes of the user's
    agent: str
    never_loaded: list[str]  # the notes that its index didn't name, or named past where the agent stops reading


class _Remembered(NamedTuple):
    host: Host
    folder: Path
    new: dict[str, bytes]
    names: set[str]  # of the old ones too
    index_lines: list[str]  # that are new
    left: list[str]


def own_memories(project: Project, hosts: list[Host]) -> Iterator[tuple[Host, OwnMemory]]:
    for host in hosts:
        for folder in own_folders(project, host):
            roots = {project.main.root, project.personal_root} - {Path.home().resolve()}
            if not any(map(folder.resolve().is_relative_to, roots)):  # or it is in the store already
                yield from ((host, own) for own in host.settings.own_memory(project.main_checkout, folder))


def count_new(project: Project, host: Host, own: OwnMemory) -> int:
    """Return how many notes an import would bring. An index with no notes beside it is one."""
    found = _remembered(host, own, load_ledger(project))
    return len(found.new.keys() - {HOST_INDEX}) or int(has_content("\n".join(found.index_lines)))


def import_own_memory(project: Project, unasked: bool = False) -> list[Imported]:
    """Copy what is new in the hosts' own memory into the store. `unasked`, it commits nothing beside code."""
    has_remembered_more(project)
    sources = [(host, own) for host, own in own_memories(project, hosts_of(project)) if not own.is_common]
    return _import_all(project, sources, unasked) + import_common(project, hosts_of(project))


def import_common(project: Project, hosts: list[Host]) -> list[Imported]:
    """Copy what is about no one project to the top level of the personal store, which all projects see."""
    if not (sources := [(host, own) for host, own in own_memories(project, hosts) if own.is_common and own.notes]):
        return []
    create_personal_store(project.personal_root)
    imports = _import_all(Project.here(project.at(project.personal_root)), sources, unasked=False)
    return [imported._replace(is_personal=project.personal_root != project.main.root) for imported in imports]


def not_imported(project: Project) -> list[Path]:
    """Return the hosts' files that were held back, or written since the last import."""
    ledger = load_ledger(project)
    sources = (source for source in own_memories(project, hosts_of(project)) if ledger and not source[1].is_common)
    return [own.folder / name for host, own in sources for name in _remembered(host, own, ledger).new]


def _import_all(project: Project, sources: list[tuple[Host, OwnMemory]], unasked: bool) -> list[Imported]:
    ledger, repository, imports = ledger_for(project), project.main.repository, []
    for host, own in sources:
        found = _remembered(host, own, ledger)
        if found.new or (found.left and ledger.known is None):
            imported, ledger = _import(Project.find(project.options), found, ledger, unasked)
            imports.append(imported)
    if repository and project.is_linked and (imports or not ledger.commit):
        ledger = ledger._replace(commit=repository.commit_id("HEAD"))
    if ledger.known is None:
        notes = home_notes(Project.find(project.options))
        ledger = ledger._replace(known=[memory.snapshot.files[path] for memory, _, path in notes])
    save_ledger(project, ledger)
    return [imported for imported in imports if imported.files or imported.held or imported.left]


def _remembered(host: Host, own: OwnMemory, ledger: Ledger | None) -> _Remembered:
    files, left, settled = own.notes, [], set(ledger.settled if ledger else ())
    if files is None:
        snapshot = folder_snapshot(own.folder)
        names = [name for name in snapshot.files if is_markdown(name) and name not in snapshot.symlinks]
        files = {name: data for name, data in zip(names, snapshot.read_many(names), strict=True) if data}
        left = sorted(name for name in snapshot.files.keys() - names if not Path(name).name.startswith("."))
    new = {name: data for name, data in files.items() if digest_of(data) not in settled}
    lines = [line for line in _safe_lines(files.get(HOST_INDEX, b"")) if digest_of(line.encode()) not in settled]
    return _Remembered(host, own.folder, new, set(files), lines, left)


def _import(project: Project, found: _Remembered, ledger: Ledger, unasked: bool) -> tuple[Imported, Ledger]:
    """Return what was imported, and the ledger with what need never cross again, in either direction."""
    source, today = found.folder, project.main.today
    held = {name: why for name, data in found.new.items() if (why := objection(name, data))}
    passed = {name: data for name, data in found.new.items() if name not in held}
    notes = {name: _dated(source / name, data, today) for name, data in passed.items() if name != HOST_INDEX}
    earlier = {name: ledger.copies[key] for name in notes if (key := str(source / name)) in ledger.copies}
    renamed, names, unlisted = dict[str, str](), dict[str, str](), list[str]()

    def copy(draft: Draft) -> Draft:
        # What a host remembered was never meant for a team.
        is_a_guest = project.is_guest and project.main.root != project.personal_root
        owner = personal_draft(draft) if is_a_guest else draft_for(draft, is_private=True)
        store = owner.base.home()
        # The host has revised these, and nobody has touched their copies.
        for name, (copied, digest) in earlier.items():
            if digest_of(owner.read(store.prefix + copied) or b"") == digest:
                owner.write(store.prefix + copied, notes[name])
                names[name] = copied
        new = copy_notes(owner, store, {name: data for name, data in notes.items() if name not in names})
        renamed.update((name, copied) for name, copied in new.items() if copied != name)
        names.update(new)
        if found.index_lines:
            copy_index(owner, store, "\n".join(found.index_lines), renamed, found.names - new.keys())
        unlisted.extend(list_unlisted(owner, store, new.values()))
        return owner

    owner = apply(View(project), "link", copy, Gate.SAFETY).value
    writes, unsaved, root = owner.writes(), _with_unsaved_work(owner), owner.base.layer.root
    ours, repository = [path for path in writes if path not in unsaved], Project.here(project.at(root)).main.repository
    problem, store = None, owner.base.home()
    is_beside_code = root == project.checkout.root and root != project.personal_root
    if ours and not (unasked and is_beside_code):
        unstamped = {store.prefix + new: source / name for name, new in names.items() if not _has_fields(notes[name])}
        days = {path: day for path, file in unstamped.items() if not is_beside_code and (day := _day_of(file, today))}
        problem = _commit(repository, ours, days, found.host) if repository else "the store is not in git"
    faults = Linter(View(Project.here(project.at(root))).main).faults() if writes and not unasked else []
    imported = Imported(
        source=source,
        destination=root / store.root,
        is_personal=root != project.main.root,
        files=list(writes),
        notes=len(names),
        renamed=renamed,
        held=held,
        commit_problem=problem,
        left=found.left,
        findings=Counter(rated.severity for rated in faults if rated.fault.path in writes),
        uncommitted=unsaved,
        agent=found.host.name,
        never_loaded=sorted({*unlisted, *_past_the_cut(found, names)}) if HOST_INDEX in found.names else [],
    )
    # A note that is held back finds its line waiting.
    lines = [line.encode() for line in found.index_lines if not any(name in unquote(line) for name in held)]
    settled = [*passed.values(), *(write.new or b"" for write in writes.values()), *lines]
    copies = {
        str(source / name): [new, digest_of(owner.read(store.prefix + new) or b"")] for name, new in names.items()
    }
    return imported, ledger._replace(
        settled=[*ledger.settled, *map(digest_of, settled)], copies={**ledger.copies, **copies}
    )


def _commit(repository: Repository, paths: list[str], days: Mapping[str, date], host: Host) -> str | None:
    """Return why that failed, or None. An old note with no frontmatter to hold its day gets a commit of that day."""
    message = f"{IMPORT_SUBJECT} {host.name} remembered"
    for day in [*sorted(set(days.values())), None]:
        group = [path for path in paths if days.get(path) == day]
        if group and (problem := commit_files(repository, group, message, written=day)):
            return problem
    return None


def _past_the_cut(found: _Remembered, names: Mapping[str, str]) -> list[str]:
    """Return the copies of the notes that the host's index names only in the part that it doesn't load."""
    if found.host is not HOST or not found.index_lines:
        return []
    index = Document(HOST_INDEX, found.new.get(HOST_INDEX, b""))
    cut = measure(index).cut
    loaded, lost = (unquote(index.text[:cut]), unquote(index.text[cut:])) if cut else ("", "")
    return [copied for name, copied in names.items() if f"({name})" in lost and f"({name})" not in loaded]


def _dated(file: Path, data: bytes, today: date) -> bytes:
    """Return a note stamped with its file's day, which is how the host tells its age and which git would drop."""
    document, written = Document(file.name, data), _day_of(file, today)
    if not (written and _has_fields(data)) or HOST.files.edit_stamp in document.header.fields:
        return data
    return with_fields(document, {HOST.files.edit_stamp: written})


def _has_fields(data: bytes) -> bool:
    header = Document("note.md", data).header
    return bool(header.fields and not header.problems)


def _day_of(file: Path, today: date) -> date | None:
    """Return when a file was saved, unless that was today, or it is only a part of another."""
    return day if file.exists() and (day := date.fromtimestamp(file.stat().st_mtime)) < today else None


def _with_unsaved_work(draft: Draft) -> list[str]:
    """Return the files that held uncommitted lines, which must not go with the import's commit. A title is no work."""
    pending = draft.base.uncommitted if draft.base.layer.repository else set()
    return [path for path, write in draft.writes().items() if path in pending and has_content(decode(write.old or b""))]


def _safe_lines(data: bytes) -> list[str]:
    """Return the lines of an index that the safety rules let pass."""
    try:
        document = Document(HOST_INDEX, data)
        pairs = zip(document.body.split("\n"), document.masked[document.header.body :].split("\n"), strict=True)
    except Unreadable:
        return []
    lines = [line for line, masked in pairs if line == masked and not objection(HOST_INDEX, line.encode())]
    return lines if document.body.strip() else []
