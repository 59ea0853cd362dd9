"""No chain of links or mentions reaches a note from its index or from instructions.

The host loads only the index, so the agent never learns that the note exists. Session logs, reports, stubs,
superseded notes and stores without an index are left alone. A wiki is also searched, so there only a change that
brings an orphan warns, and an old one is information.

Given, `memory/deploys.md`:

    Deploys go through staging.

Bad, `memory/MEMORY.md`:

    # Memory

Good, `memory/MEMORY.md`:

    - [Deploys](deploys.md) — staging comes first

Fix: `--fix` adds its index line, in the index's own format. A full index gets a sub-index. If a commit took the
line out, that needs `--unsafe`: `memlint archive` the note instead, if it has served its purpose.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from memlint.memory.lifecycle import is_jotting, is_live
from memlint.memory.memory import Memory
from memlint.memory.reach import catalogues, index_of, is_in_its_index, may_reach_less, reachable
from memlint.notes.records import is_record
from memlint.rules.base import Fault, Fix, Rule, Severity
from memlint.storage.layout import Role, Store

if TYPE_CHECKING:
    from memlint.memory.draft import Draft

_NOT_TEXT = "[\0\ud800-\udfff]"  # NUL from a YAML escape, or the bytes of a file name that isn't UTF-8


def check(memory: Memory) -> Iterator[Fault]:
    if memory.earlier and not _may_have_new(memory.earlier, memory):
        return
    for path in filter(partial(_must_be_reached, memory), memory.readable.keys() - reachable(memory)):
        store = memory.places[path].store
        assert store is not None
        message = f"Nothing leads here from {index_of(memory, store)}, so the agent won't know that this note exists."
        # A wiki's front page may be a selection, but the host knows only what its index lists.
        habit = "" if is_jotting(memory, path) else "are not in its index"
        is_a_page = memory.places[path].is_a_page
        yield Fault(path, None, message, "Add a line for it to the index.", habit=habit, may_be_meant=is_a_page)


def _must_be_reached(memory: Memory, path: str) -> bool:
    role, store = memory.readable.get(path, (None, None))
    if role != Role.NOTE or store is None:
        return False
    note = memory.notes[path]
    return _has_index(memory, store) and not (note.is_stub or is_record(path, note.type)) and is_live(memory, path)


def _has_index(memory: Memory, store: Store) -> bool:
    index = index_of(memory, store)
    return index in memory.notes or index in catalogues(memory)


def _may_have_new(before: Memory, after: Memory) -> bool:
    """Return whether a change brings an index, or a note that its index lacks, or takes away a way to some note."""
    if any(_has_index(after, store) > _has_index(before, store) for store in after.stores):
        return True
    arrived = (path for path in after.asked_about if _must_be_reached(after, path) > _must_be_reached(before, path))
    return may_reach_less(before, after) or not all(is_in_its_index(after, path) for path in arrived)


def fix(fault: Fault, memory: Memory) -> Fix | None:
    store, note = memory.places[fault.path].store, memory.notes[fault.path]
    assert store is not None
    if not store.index_path or re.search(_NOT_TEXT, fault.path + note.name + note.title + note.description):
        return None

    is_meant = memory.past.was_delisted(fault.path, store.index_path)
    return Fix(
        f"{'put its line back in' if is_meant else 'add its line to'} {store.index_path}",
        change=_list,
        safe=not is_meant,
    )


def _list(draft: Draft, paths: list[str]) -> None:
    from memlint.memory.index_file import list_notes

    list_notes(draft, paths)


RULE = Rule("orphan", Severity.WARNING, __doc__, check_memory=check, fix=fix)
