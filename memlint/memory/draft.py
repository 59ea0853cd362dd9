"""Changes to the work tree that are gathered first, so that `write.apply` can check and save them as one."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from memlint.errors import Refused
from memlint.files import read_file
from memlint.git.log import Change
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.limits import Unreadable
from memlint.storage.transaction import Write


class Draft:
    def __init__(self, view: View, base: Memory | None = None) -> None:
        self.view = view
        self.base = base or view.main
        self.adopted: set[str] = set()  # notes that came from another layer, whose faults are no news
        self.undoes = ""  # the step of local history that it takes back
        self._parts = {self.base.layer.root: self}
        self._original: dict[str, bytes | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._memory: Memory | None = self.base

    @property
    def memory(self) -> Memory:
        """The layer as it will be once this draft is saved."""
        if self._memory is None:
            self._memory = Memory(self.base.layer, self.base.snapshot.with_files(self._contents))
        return self._memory

    def of(self, memory: Memory) -> Draft:
        """Return the draft for another layer, which is saved together with this one."""
        if (root := memory.layer.root) not in self._parts:
            self._parts[root] = Draft(self.view, memory)
            self._parts[root]._parts = self._parts
        return self._parts[root]

    @property
    def parts(self) -> list[Draft]:
        """The draft of each layer in which something changes."""
        return [part for part in self._parts.values() if part.writes()]

    def label(self, path: str) -> str:
        return self.view.label(self.base, path)

    def writes(self) -> dict[str, Write]:
        """Return what changes in this layer, by path."""
        root, old = self.base.layer.root, self._original
        return {
            path: Write(root / path, old[path], new) for path, new in sorted(self._contents.items()) if new != old[path]
        }

    def changes(self) -> list[Change]:
        """Return this layer's changes as a commit would record them."""
        before, after = self.base.snapshot.files, self.memory.snapshot.files
        return self.memory.with_renames(
            Change(path, before.get(path, ""), after.get(path, "")) for path in self.writes()
        )

    def read(self, path: str) -> bytes | None:
        """Return a file as the draft has it: from the disk, whose line ends may differ from git's copy."""
        if path not in self._original:
            self._original[path] = self._read_disk(path)
        return self._contents.get(path, self._original[path])

    def document(self, path: str) -> Document:
        data = self.read(path)
        if data is None:
            raise _not_on_disk(path)
        try:
            return Document(path, data).parsed()
        except Unreadable as error:
            raise Refused(f"{path} was left untouched, since {error}.") from None

    def write(self, path: str, data: bytes | None) -> None:
        """Replace, create or (with None) remove a file."""
        self.read(path)
        if self._original[path] is None and path in self.base.snapshot.files:
            raise _not_on_disk(path)  # a new file here would replace the one that git has
        self._contents[path] = data
        self._memory = None

    def remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.write(path, None)

    def edit(self, path: str, edits: Iterable[Edit]) -> None:
        self.write(path, apply_edits(self.document(path).data, edits))

    def move(self, path: str, new_path: str) -> None:
        if self.read(new_path) is not None:
            raise Refused(f"{new_path} already exists. Choose another name.")
        self.write(new_path, self.document(path).data)
        self.write(path, None)

    def free_path(self, stem: str) -> str:
        """Return `stem.md`, with a number if that is taken."""
        paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(path for path in paths if self.read(path) is None)

    def _read_disk(self, path: str) -> bytes | None:
        snapshot = self.base.snapshot
        location = snapshot.root / path
        inside = not Path(path).is_absolute() and not {"..", ".git"} & set(path.lower().replace("\\", "/").split("/"))
        if not inside or location.resolve() != snapshot.root.resolve() / path:
            raise Refused(f"{path} is behind a symlink or outside the repository, so memlint won't write to it.")
        if not self.base.layer.sees(path):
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
