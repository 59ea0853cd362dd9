"""Giving the host's own memory the notes that were written since a project was linked."""

from collections.abc import Iterator
from pathlib import Path

from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.records import is_session_log
from memlint.setup.copy_notes import copy_notes, list_unlisted
from memlint.setup.ledger import digest_of, load_ledger, save_ledger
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
            notes[f"{name[:-3]}-personal.md" if name in notes else name] = data
    return notes


def copy_back(project: Project, notes: dict[str, bytes], folder: Path) -> list[str]:
    """Copy notes into the host's folder, and return their names there."""
    folder.mkdir(parents=True, exist_ok=True)
    store = Store("", MEMORY, HOST_INDEX)

    def copy(draft: Draft) -> list[str]:
        copied = list(copy_notes(draft, store, notes).values())
        list_unlisted(draft, store, copied)
        return copied

    done = apply(
        View(Project(Layer(folder.resolve(), None, ProjectOptions(cached=False), stores=[""]))),
        "uninstall",
        copy,
        Gate.NONE,
    )
    if ledger := load_ledger(project):
        settled = [*notes.values(), *(write.new or b"" for write in done.draft.writes().values())]
        save_ledger(project, ledger._replace(settled=[*ledger.settled, *map(digest_of, settled)]))
    return done.value


def home_notes(project: Project) -> Iterator[tuple[Memory, Store, str]]:
    """Yield the notes in the stores that the agent writes to, without its session logs."""
    for memory in View(project).with_own_notes:
        store = memory.home()
        for path, note in memory.with_role(Role.NOTE).items():
            if memory.places[path].store == store and not is_session_log(path, note.type):
                yield memory, store, path
