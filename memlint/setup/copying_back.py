"""Giving the host's own memory the notes that were written since a project was linked."""

from collections.abc import Container, Iterator
from pathlib import Path
from posixpath import splitext

from memlint.files import read_file, within
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.records import is_session_log
from memlint.setup.copy_notes import copy_notes, list_unlisted
from memlint.setup.ledger import Ledger, digest_of, load_ledger, save_ledger
from memlint.storage.layer import Layer, ProjectOptions
from memlint.storage.layout import HOST_INDEX, MEMORY, Role, Store
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate


def written_since(project: Project) -> dict[str, bytes]:
    """Return the notes that are new or changed since the project was linked, by their names in the store."""
    ledger = load_ledger(project)
    if ledger is None or not Path(ledger.memory).is_dir():
        return {}
    known, settled, notes = set(ledger.known or ()), set(ledger.settled), {}
    for memory, store, path in home_notes(project.linked_to(Path(ledger.memory), ledger.scope)):
        if memory.snapshot.files[path] not in known and digest_of(data := memory.document(path).data) not in settled:
            name = path.removeprefix(store.prefix)
            notes[f"{splitext(name)[0]}-personal.md" if name in notes else name] = data
    return notes


def copy_back(project: Project, notes: dict[str, bytes], folder: Path) -> list[str]:
    """Copy notes into the host's folder, and return their names there."""
    folder.mkdir(parents=True, exist_ok=True)
    store, ledger = Store("", MEMORY, HOST_INDEX), load_ledger(project)
    originals = _untouched_originals(ledger, notes, folder) if ledger else {}

    def copy(draft: Draft) -> list[str]:
        for name, original in originals.items():
            draft.write(original, notes[name])
        new = {name: data for name, data in notes.items() if name not in originals}
        copied = [*originals.values(), *copy_notes(draft, store, new).values()]
        list_unlisted(draft, store, copied)
        return copied

    done = apply(
        View(Project(Layer(folder.resolve(), None, ProjectOptions(cached=False), stores=[""]))),
        "uninstall",
        copy,
        Gate.NONE,
    )
    if ledger:
        settled = [*notes.values(), *(write.new or b"" for write in done.draft.writes().values())]
        save_ledger(project, ledger._replace(settled=[*ledger.settled, *map(digest_of, settled)]))
    return done.value


def _untouched_originals(ledger: Ledger, names: Container[str], folder: Path) -> dict[str, str]:
    """Return the file that each of these notes was imported from, if the store has had all that it says."""
    settled = set(ledger.settled)
    return {
        copy: original
        for file, (copy, _) in ledger.copies.items()
        if copy in names and (original := within(Path(file), folder))
        if (data := read_file(Path(file))) and digest_of(data) in settled
    }


def home_notes(project: Project) -> Iterator[tuple[Memory, Store, str]]:
    """Yield the notes in the stores that the agent writes to, without its session logs."""
    for memory in View(project).with_own_notes:
        store = memory.home()
        for path, note in memory.with_role(Role.NOTE).items():
            if memory.places[path].store == store and not is_session_log(path, note.type):
                yield memory, store, path
