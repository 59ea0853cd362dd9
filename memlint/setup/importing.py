"""Bringing in what the hosts remembered by themselves. Originals always stay."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from memlint.git.commits import commit_files
from memlint.git.repository import Repository
from memlint.hosts import HOST
from memlint.hosts.base import Host
from memlint.hosts.loading import measure
from memlint.lint.engine import Linter
from memlint.memory.draft import Draft
from memlint.memory.personal import draft_for, personal_draft
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.notes.edits import decode
from memlint.notes.header_edits import with_fields
from memlint.setup.copy_notes import copy_index, copy_notes, has_content, has_fields, list_unlisted
from memlint.setup.copying_back import home_notes
from memlint.setup.host_folders import hosts_of, mark_imported, own_memory_stamp
from memlint.setup.ledger import Ledger, digest_of, ledger_for, save_ledger
from memlint.setup.remembered import Remembered, Source, read_new, sources_of
from memlint.storage.history import IMPORT_SUBJECT
from memlint.storage.layer import Layer
from memlint.storage.layout import HOST_INDEX
from memlint.storage.personal_scope import create_personal_store
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate, safety_problem

_MOST_DAYS = 20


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


class _Copied(NamedTuple):
    owner: Draft  # of the layer that took the notes
    names: dict[str, str]  # that each note has there
    renamed: dict[str, str]
    unlisted: list[str]


def import_own_memory(project: Project, unasked: bool = False) -> list[Imported]:
    """Copy what is new in the hosts' own memory into the store. `unasked`, it commits nothing beside code."""
    hosts, stamp = hosts_of(project), own_memory_stamp(project)
    imports = _import_all(project, list(sources_of(project, hosts)), unasked) + import_common(project, hosts, unasked)
    mark_imported(project, stamp)
    return imports


def import_common(project: Project, hosts: list[Host], unasked: bool = False) -> list[Imported]:
    """Copy what is about no one project to the top level of the personal store, which all projects see."""
    if not (sources := list(sources_of(project, hosts, common=True))):
        return []
    create_personal_store(project.personal_root)
    imports = _import_all(Project.here(project.at(project.personal_root)), sources, unasked)
    return [imported._replace(is_personal=project.personal_root != project.main.root) for imported in imports]


def _import_all(project: Project, sources: list[Source], unasked: bool) -> list[Imported]:
    ledger, repository, imports = ledger_for(project), project.main.repository, []
    for source in sources:
        found = read_new(source, ledger)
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


def _import(project: Project, found: Remembered, ledger: Ledger, unasked: bool) -> tuple[Imported, Ledger]:
    """Return what was imported, and the ledger with that in it."""
    held = {name: why for name, data in found.new.items() if (why := safety_problem(name, data))}
    passed = found._replace(new={name: data for name, data in found.new.items() if name not in held})
    copied = apply(View(project), "link", lambda draft: _copy(draft, passed, ledger), Gate.SAFETY).value
    layer, writes, unsaved = copied.owner.base.layer, copied.owner.writes(), _with_unsaved_work(copied.owner)

    def reopened() -> Layer:
        return Project.here(project.at(layer.root)).main.with_scope(layer.scope)

    is_beside_code = layer.root == project.checkout.root and layer.root != project.personal_root
    ours = [] if unasked and is_beside_code else [path for path in writes if path not in unsaved]
    days = {} if is_beside_code else _days_without_a_stamp(passed, copied)
    problem = _commit(reopened().repository, ours, days, found.host) if ours else None
    faults = Linter(View(Project(reopened())).main).faults() if writes and not unasked else []
    unloaded = {*copied.unlisted, *_past_the_cut(found, copied.names)} if HOST_INDEX in found.names else ()
    imported = Imported(
        source=found.folder,
        destination=layer.root / copied.owner.base.home().root,
        is_personal=layer.root != project.main.root,
        files=list(writes),
        notes=len(copied.names),
        renamed=copied.renamed,
        held=held,
        commit_problem=problem,
        left=found.left,
        findings=Counter(rated.severity for rated in faults if rated.fault.path in writes),
        uncommitted=unsaved,
        agent=found.host.name,
        never_loaded=sorted(unloaded),
    )
    return imported, _entered(ledger, passed, copied, held)


def _copy(draft: Draft, found: Remembered, ledger: Ledger) -> _Copied:
    project = draft.view.project
    # What a host remembered was never meant for a team.
    is_a_guest = project.is_guest and project.main.root != project.personal_root
    owner = personal_draft(draft) if is_a_guest else draft_for(draft, is_private=True)
    store, notes, revised = owner.base.home(), {}, {}
    for name in (name for name in found.new if name != HOST_INDEX):
        data = _dated(found.folder / name, found.new[name], project.main.today)
        copy, digest = ledger.copies.get(str(found.folder / name), ("", ""))
        if copy and digest_of(owner.read(store.prefix + copy) or b"") == digest:  # nobody has touched it since
            owner.write(store.prefix + copy, data)
            revised[name] = copy
        else:
            notes[name] = data
    new = copy_notes(owner, store, notes)
    renamed = {name: copy for name, copy in new.items() if copy != name}
    if found.index_lines:
        copy_index(owner, store, "\n".join(found.index_lines), renamed, found.names - new.keys())
    return _Copied(owner, revised | new, renamed, list_unlisted(owner, store, new.values()))


def _entered(ledger: Ledger, found: Remembered, copied: _Copied, held: Collection[str]) -> Ledger:
    """Return the ledger with the files and index lines that need never cross again, in either direction."""
    owner, prefix = copied.owner, copied.owner.base.home().prefix
    # A note that is held back finds its line waiting.
    lines = [line.encode() for line in found.index_lines if not any(name in unquote(line) for name in held)]
    settled = [*found.new.values(), *(write.new or b"" for write in owner.writes().values()), *lines]
    digests = {name: digest_of(owner.read(prefix + copy) or b"") for name, copy in copied.names.items()}
    copies = {str(found.folder / name): [copy, digests[name]] for name, copy in copied.names.items()}
    return ledger._replace(settled=[*ledger.settled, *map(digest_of, settled)], copies={**ledger.copies, **copies})


def _days_without_a_stamp(found: Remembered, copied: _Copied) -> dict[str, date]:
    """Return the day of each old note that has no frontmatter to hold it, by its path in the store."""
    memory, plain = copied.owner.base, (name for name in copied.names if not has_fields(found.new[name]))
    days = {name: day for name in plain if (day := _day_of(found.folder / name, memory.today))}
    # Each day costs a commit, so many are rounded up to few.
    latest_first = sorted(set(days.values()), reverse=True)
    kept = latest_first[:: len(latest_first) // _MOST_DAYS + 1][::-1]
    return {memory.home().prefix + copied.names[name]: kept[bisect_left(kept, day)] for name, day in days.items()}


def _commit(repository: Repository | None, paths: list[str], days: Mapping[str, date], host: Host) -> str | None:
    """Commit the files, those in `days` as of those days. Return why that failed, or None."""
    if repository is None:
        return "the store is not in git"
    message = f"{IMPORT_SUBJECT} {host.name} remembered"
    for day in [*sorted(set(days.values())), None]:
        group = [path for path in paths if days.get(path) == day]
        if group and (problem := commit_files(repository, group, message, written=day)):
            return problem
    return None


def _past_the_cut(found: Remembered, names: Mapping[str, str]) -> list[str]:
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
    if not (written and has_fields(data)) or HOST.files.edit_stamp in document.header.fields:
        return data
    return with_fields(document, {HOST.files.edit_stamp: written})


def _day_of(file: Path, today: date) -> date | None:
    """Return when a file was saved, unless that was today, or it is only a part of another."""
    return day if file.exists() and (day := date.fromtimestamp(file.stat().st_mtime)) < today else None


def _with_unsaved_work(draft: Draft) -> list[str]:
    """Return the files that held uncommitted lines, which must not go with the import's commit. A title is no work."""
    pending = draft.base.uncommitted if draft.base.layer.repository else set()
    return [path for path, write in draft.writes().items() if path in pending and has_content(decode(write.old or b""))]
