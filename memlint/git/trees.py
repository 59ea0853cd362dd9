"""Trees as plain mappings, read and written without touching the user's index."""

import os
import re
import shutil
import stat
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from memlint.git.blobs import Blobs
from memlint.git.log import SYMLINK
from memlint.git.repository import GitError, Repository, split_z
from memlint.git.snapshot import SUBMODULE, Snapshot
from memlint.notes.limits import MAX_BYTES

FILE = "100644"
_CHANGED = r":\d+ (\d+) \w+ (\w+) \w\0([^\0]*)\0"  # the new mode, the new id and the path


class Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


Tree = Mapping[str, Entry]
Patch = Mapping[str, Entry | None]  # None removes a path


def difference(old: Tree, new: Tree) -> dict[str, Entry | None]:
    """Return the patch that turns one tree into another."""
    return {path: new.get(path) for path in sorted({path for path, _ in old.items() ^ new.items()})}


def patched(tree: Tree, patch: Patch) -> dict[str, Entry]:
    result = dict(tree) | {path: entry for path, entry in patch.items() if entry}
    for path in (path for path, entry in patch.items() if not entry):
        result.pop(path, None)
    return result


def part(tree: Tree, paths: Collection[str]) -> dict[str, Entry]:
    return {path: tree[path] for path in paths if path in tree}


def content_ids(tree: Tree, paths: Iterable[str]) -> dict[str, str]:
    return {path: tree[path].id for path in paths}


class Objects:
    """A repository's trees and blobs. Temporary files go in `scratch`."""

    def __init__(self, repository: Repository, scratch: Path) -> None:
        self.repository = repository
        self.scratch = scratch
        self._blobs = Blobs(repository)
        self._trees: dict[str | None, Tree] = {None: {}}
        self._written: list[str] = []

    def tree(self, commit: str | None) -> Tree:
        """Return the files of a commit or a tree, given its full id."""
        if commit not in self._trees:
            self._trees[commit] = self._from_diff(self._first, f"{commit}") if self._first else self._list(f"{commit}")
        return self._trees[commit]

    def snapshot(self, commit: str) -> Snapshot:
        """Return the files of a commit or a tree, to read as memory."""
        tree, snapshot = self.tree(commit), Snapshot(self.repository.root, self.repository, commit)
        snapshot.files = {path: tree[path].id for path in sorted(tree)}
        special = {path: mode for path, (mode, _) in tree.items() if mode in (SYMLINK, SUBMODULE)}
        snapshot.symlinks = {path for path, mode in special.items() if mode == SYMLINK}
        snapshot.submodules = special.keys() - snapshot.symlinks
        return snapshot

    @property
    def _first(self) -> str | None:
        """The tree that was listed whole. Others differ from it in a few files, among perhaps many thousands."""
        return next(filter(None, self._trees), None)

    def _list(self, commit: str) -> Tree:
        return _entries(r"(\d+) \w+ (\w+)\t([^\0]*)\0", self.repository.git("ls-tree", "-r", "-z", commit))

    def _from_diff(self, known: str, commit: str) -> Tree:
        options = ("-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
        rows = re.findall(_CHANGED, self.repository.git("diff-tree", *options, known, commit, "--"))
        return patched(
            self._trees[known], {path: Entry(mode, blob) if int(mode) else None for mode, blob, path in rows}
        )

    def read(self, entry: Entry | None) -> bytes | None:
        """Return a regular file's bytes. None for anything else, or if it is too large or not in this clone."""
        data = next(self._blobs.read([entry.id])) if entry and entry.is_file else None
        return data if data is not None and len(data) <= MAX_BYTES else None

    def read_id(self, blob: str) -> bytes | None:
        return self.read(Entry(FILE, blob))

    def read_many(self, ids: list[str]) -> Iterator[bytes | None]:
        return self._blobs.read(ids)

    def store(self, data: bytes, mode: str = FILE) -> Entry:
        text = data.decode(errors="surrogateescape")
        return Entry(mode, self.repository.git("hash-object", "-w", "--stdin", stdin=text).strip())

    def write(self, tree: Tree) -> str:
        if known := next((written for written in self._written if self._trees[written] == tree), None):
            return known
        base = self._first
        with self.index({}) as env:
            if base:
                self.repository.git("read-tree", base, env=env)
            self.update_index(difference(self._trees[base], tree), env)
            written = self.repository.git("write-tree", "--missing-ok", env=env).strip()
        _require_all(tree, self.tree(written))
        self._written.append(written)
        return written

    def from_disk(self, paths: Collection[str], known: Tree) -> dict[str, Entry]:
        """Store files as `git add` would, through the user's filters. `known` has their earlier modes."""
        present = [path for path in paths if _is_addable(self.repository.root, path)]
        if not present:
            return {}
        with self.index(part(known, present)) as env:
            listing = "".join(f"{path}\0" for path in present)
            self.repository.git("update-index", "--add", "--remove", "-z", "--stdin", stdin=listing, env=env)
            return self.listed(env)

    def check_out(self, tree: Tree, folder: Path) -> None:
        """Write files under another folder, as a checkout would have them."""
        with self.index(tree) as env:
            self.repository.git("checkout-index", "--all", f"--prefix={folder.as_posix()}/", env=env)

    def listed(self, env: Mapping[str, str]) -> dict[str, Entry]:
        return _entries(r"(\d+) (\w+) \d\t([^\0]*)\0", self.repository.git("ls-files", "--stage", "-z", env=env))

    def update_index(self, patch: Patch, env: Mapping[str, str]) -> None:
        removed = Entry("0", "0" * (64 if self.repository.object_format == "sha256" else 40))
        ordered = sorted(patch.items(), key=lambda item: item[1] is not None)
        listing = "".join("{} {}\t{}\0".format(*(entry or removed), path) for path, entry in ordered)
        self.repository.git("update-index", "-z", "--index-info", stdin=listing, env=env)

    def patch_user_index(self, patch: Patch) -> None:
        """Change the user's index in one step, keeping a sparse checkout sparse. The caller holds its lock."""
        hidden = "".join(f"{path}\0" for path in self.outside_sparse_checkout() if patch.get(path))
        with self.index() as env:
            self.update_index(patch, env)
            if hidden:
                self.repository.git("update-index", "--skip-worktree", "-z", "--stdin", stdin=hidden, env=env)
            self.repository.git("update-index", "-q", "--refresh", "--force-write-index", env=env, ok=(0, 1))
            os.replace(env["GIT_INDEX_FILE"], self.repository.git_dir / "index")

    def outside_sparse_checkout(self) -> set[str]:
        rows = split_z(self.repository.git("ls-files", "-t", "-z"))
        return {row[2:] for row in rows if row[0] == "S" and not os.path.lexists(self.repository.root / row[2:])}

    def holds_text(self, commit: str, line: str) -> bool:
        """Return whether any file of a commit holds this text."""
        search = ("grep", "--fixed-strings", "--files-with-matches", "-f", "-")
        return bool(self.repository.git(*search, commit, "--", stdin=line, ok=(0, 1)))

    @contextmanager
    def index(self, tree: Tree | None = None) -> Iterator[dict[str, str]]:
        """Yield the environment of a temporary index that holds `tree`, or else is a copy of the user's."""
        file, own = self.temporary(), self.repository.git_dir / "index"
        env = {"GIT_INDEX_FILE": str(file)}
        try:
            if tree is not None:
                self.update_index(tree, env)
                _require_all(tree, self.listed(env))
            elif own.exists():
                shutil.copy2(own, file)  # with its time, by which git knows which entries to doubt
            yield env
        finally:
            file.unlink(missing_ok=True)

    def temporary(self) -> Path:
        self.scratch.mkdir(parents=True, exist_ok=True)
        return self.scratch / uuid.uuid4().hex


def _entries(row: str, listing: str) -> dict[str, Entry]:
    return {path: Entry(mode, blob) for mode, blob, path in re.findall(row, listing)}


def _require_all(wanted: Tree, taken: Tree) -> None:
    if refused := wanted.keys() - taken.keys():  # git skips them with only a warning
        raise GitError(f"git won't use the path {min(refused)} here. Rename it where it was added.")


def _is_addable(root: Path, path: str) -> bool:
    location = root / path
    try:
        mode = os.lstat(location).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return False
    is_behind_symlink = any((root / folder).is_symlink() for folder in Path(path).parents[:-1])
    return (stat.S_ISREG(mode) or stat.S_ISLNK(mode)) and not is_behind_symlink
