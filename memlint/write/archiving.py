"""`archive`: taking notes out of the agent's sight, and keeping them."""

from collections.abc import Mapping, Sequence
from posixpath import splitext

from memlint.memory.draft import Draft
from memlint.memory.index_file import remove_entries
from memlint.memory.relink import links_left_outside, refuse_if_imported, relocate
from memlint.notes.text import quoted
from memlint.storage.layout import Store, scope_of, stem_of
from memlint.write.change import MOVABLE, Outcome, locate, require_readable
from memlint.write.moving import keep_reachable


def archive_notes(draft: Draft, wanted: Sequence[str]) -> list[Outcome]:
    """Move notes to their store's `archive/`. Their index lines go, and other links follow them."""
    located = list(dict.fromkeys(locate(draft, name, MOVABLE) for name in wanted))
    outcomes = []
    for owner in dict.fromkeys(found.draft for found in located):
        outcomes += archive_paths(owner, [found.path for found in located if found.draft is owner])
    return outcomes


def archive_paths(owner: Draft, paths: Sequence[str]) -> list[Outcome]:
    moves, notices = move_to_archive(owner, paths)
    shown = [[owner.label(path) for path in move] for move in moves.items()]
    *others, last = (Outcome("archived", new, old) for old, new in shown)
    return [*others, last._replace(notices=tuple(notices))]


def move_to_archive(
    draft: Draft, paths: Sequence[str], heirs: Mapping[str, str] | None = None
) -> tuple[dict[str, str], list[str]]:
    """Archive files as one move. Return where each went, and what to tell the user."""
    before = draft.memory
    for path in paths:
        require_readable(draft, path)
    refuse_if_imported(before.host.importers, paths)
    moves = {path: archive_path(draft, path, before.places[path].store) for path in paths}
    removed = remove_entries(draft, *paths)
    relocate(draft, moves, heirs)
    notices = [f"Removed from the index: {quoted(line, 1000)}." for line in removed]
    return moves, notices + keep_reachable(draft, before, moves) + links_left_outside(draft, moves)


def archive_path(draft: Draft, path: str, store: Store | None) -> str:
    """Return a free place in the archive, under the same folders."""
    if store is None:  # the conflict copy of an instruction file
        return draft.free_path(f"{draft.base.home(scope_of(path) is None).prefix}archive/{stem_of(path)}")
    return draft.free_path(f"{store.prefix}archive/{splitext(path.removeprefix(store.prefix))[0]}")
