"""Changes to the work tree that are gathered first, and then shown, checked or written as one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path

from memlint.errors import Refused
from memlint.files import read_file
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.limits import Unreadable
from memlint.storage.tables import open_document
from memlint.storage.transaction import Write, save_writes, writing


class Draft:
    def __init__(self, memory: Memory) -> None:
        self.base = memory
        self.on_save: list[Callable[[], None]] = []
        self._original: dict[str, bytes | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._moves: dict[str, str] = {}
        self._others: dict[Path, Draft] = {}
        self._memory: Memory | None = memory

    @property
    def memory(self) -> Memory:
        """Memory as it will be once this draft is saved."""
        if self._memory is None:
            self._memory = self.base.workspace.memory(self.base.snapshot.with_files(self._contents, self._moves))
        return self._memory

    def read(self, path: str) -> bytes | None:
        """A file as the draft has it: from the disk, whose line ends may differ from git's copy."""
        if path not in self._original:
            self._original[path] = self._read_disk(path)
        return self._contents.get(path, self._original[path])

    def document(self, path: str) -> Document:
        data = self.read(path)
        if data is None:
            raise _not_on_disk(path)
        try:
            document = open_document(path, data)
            document.markdown  # noqa: B018 - so that a file past a limit is refused here
        except Unreadable as error:
            raise Refused(f"{path} was left untouched, since {error}.") from None
        return document

    def write(self, path: str, data: bytes | None) -> None:
        """Replace, create or (with None) remove a file."""
        self.read(path)
        if self._original[path] is None and path in self.base.snapshot.files:
            raise _not_on_disk(path)  # a new file here would replace the one that git has
        self._contents[path] = data
        self._memory = None

    def edit(self, path: str, edits: Iterable[Edit]) -> None:
        self.write(path, apply_edits(self.document(path).data, edits))

    def move(self, path: str, new_path: str) -> None:
        if self.read(new_path) is not None:
            raise Refused(f"{new_path} already exists. Choose another name.")
        self.write(new_path, self.document(path).data)
        self.write(path, None)
        self._moves[new_path] = self._moves.pop(path, path)

    def free_path(self, stem: str) -> str:
        """`stem.md`, with a number if that is taken."""
        paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(path for path in paths if self.read(path) is None)

    def beside(self, workspace: Workspace) -> Draft:
        """A draft for another repository, which is saved together with this one."""
        if workspace.root not in self._others:
            self._others[workspace.root] = Draft(workspace.memory())
        return self._others[workspace.root]

    def writes(self) -> list[Write]:
        root = self.base.snapshot.root
        own = [Write(root / path, self._original[path], data) for path, data in sorted(self._contents.items())]
        theirs = [write for other in self._others.values() for write in other.writes()]
        return [write for write in own if write.old != write.new] + theirs

    def diff(self) -> str:
        from memlint.git.diff import unified_diff

        return "".join(unified_diff(self.label(write.location), write.old, write.new) for write in self.writes())

    def label(self, location: Path) -> str:
        """A path from the root, or the whole path of a file in another repository."""
        root = self.base.snapshot.root
        return (location.relative_to(root) if location.is_relative_to(root) else location).as_posix()

    def save(self) -> None:
        if writes := self.writes():
            with writing(self.base.workspace.state_folder):
                save_writes(self.base.workspace.state_folder, writes)
            for draft in (self, *self._others.values()):
                for step in draft.on_save:
                    step()

    def _read_disk(self, path: str) -> bytes | None:
        snapshot = self.base.snapshot
        location = snapshot.root / path
        inside = not Path(path).is_absolute() and not {"..", ".git"} & set(path.lower().replace("\\", "/").split("/"))
        if not inside or location.resolve() != snapshot.root.resolve() / path:
            raise Refused(f"{path} is behind a symlink or outside the repository, so memlint won't write to it.")
        if not self.base.workspace.sees(path):
            raise Refused(f"{path} belongs to another scope than this project's.")
        try:
            data = read_file(location)
        except OSError as error:
            raise Refused(f"cannot use {path}: {error.strerror}.") from None
        known = snapshot.read(path) if path in snapshot.files else None
        if data is not None and known is not None and data.replace(b"\r", b"") != known.replace(b"\r", b""):
            raise Refused(f"{path} changed while memlint was working. Nothing was written; run it again.")
        return data


def _not_on_disk(path: str) -> Refused:
    return Refused(f"{path} is not on disk. If this is a sparse checkout, add its folder first.")


@contextmanager
def drafting(workspace: Workspace, preview: bool = False) -> Iterator[Draft]:
    """A draft of the work tree, during which no other memlint writes there. A preview needs no lock."""
    with nullcontext() if preview else writing(workspace.state_folder):
        yield Draft(workspace.memory())
