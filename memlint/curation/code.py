"""The project's code, as evidence about notes. With linked memory it is in another repository."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from memlint.memory.citations import cited_code
from memlint.memory.memory import Memory
from memlint.memory.view import View


class CodeChange(NamedTuple):
    commit: str
    day: date
    subject: str
    path: str


def contents(code: Memory, paths: list[str]) -> Iterator[bytes | None]:
    """Yield the files in no order, and with no download: None for one that a partial clone lacks."""
    edited, blobs = {change.path for change in code.pending}, code.layer.history.blobs
    yield from code.snapshot.read_many([path for path in paths if path in edited])
    yield from blobs.read([code.snapshot.files[path] for path in paths if path not in edited]) if blobs else ()


def changes_under_note(view: View, path: str, after: date) -> list[CodeChange]:
    """Return the commits that edited the code that a note cites after that day, newest first."""
    layer, cited = view.code.layer, cited_code(view.main, path, view.code.snapshot)
    return [
        CodeChange(
            commit.id, date.fromordinal(commit.day), commit.subject if layer.sees_all_of(commit.id) else "", file
        )
        for commit, file in layer.history.edits_after(cited, after.toordinal())
    ]


def code_commit(view: View, commit: str) -> str | None:
    """Return the code's commit at the moment of one of the memory's."""
    if not view.layer.is_elsewhere:
        return commit
    (written,) = view.layer.history.commits([commit])
    return view.code.layer.history.commit_by(datetime.fromtimestamp(written.time, UTC))
