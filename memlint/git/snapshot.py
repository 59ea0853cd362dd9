"""Snapshots: paths mapped to content ids, from the work tree, the index, a commit or a plain folder."""

from __future__ import annotations

import os
import posixpath
import re
import stat
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from pathlib import Path

from memlint.files import NEVER_WALKED
from memlint.git.blobs import Blobs
from memlint.git.log import RAW, SYMLINK, Change, parse_changes
from memlint.git.repository import OFFLINE, GitError, Repository, literal, split_z
from memlint.git.status import parse_status, start_status
from memlint.notes.limits import MARKDOWN, MAX_BYTES

SUBMODULE = "160000"
_EMPTY_BLOBS = {
    "sha1": "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "sha256": "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}
_HASHED = (*MARKDOWN, ".toml")
_ON_DISK = "disk:"  # starts the id of any other changed file, which is read only on request
_MAX_SYMLINK_HOPS = 8


class Snapshot:
    """The files at one moment. Contents always come from the id, so a later write can't poison a cache."""

    def __init__(self, root: Path, repository: Repository | None, commit: str | None = None) -> None:
        self.root = root
        self.repository = repository
        self.commit = commit  # what it was listed from, if it is of one
        self.taken_at = time.time_ns()  # before any file was looked at
        self.files: dict[str, str] = {}
        self.symlinks: set[str] = set()
        self.submodules: set[str] = set()
        self._blobs = Blobs(repository) if repository else None
        self._local_blobs = Blobs(repository, OFFLINE) if repository else None
        self.loose: dict[str, bytes] = {}  # contents that git doesn't have, by id
        self._listed: dict[str, str] = {}  # for each path changed since the listing, its id then

        self._wanted: Callable[[str], bool] | None = None
        self._git_diffs: dict[str | None, list[Change]] = {}  # from a commit to the listing
        self._changes: dict[str | None, list[Change]] = {}

    def read(self, path: str) -> bytes | None:
        return next(self.read_many([path]))

    def read_many(self, paths: Collection[str]) -> Iterator[bytes | None]:
        """Yield each file's bytes in order, or None where the clone lacks them."""
        return self._read([(path, self.files[path]) for path in paths], self._blobs)

    def read_versions(self, versions: Sequence[tuple[str, str]]) -> Iterator[bytes | None]:
        """Yield the bytes for each path and content id, of this snapshot or of any commit. Nothing is downloaded."""
        return self._read(versions, self._local_blobs)

    def contents_alone(self) -> Snapshot:
        """Return a snapshot that lists nothing but reads the same versions, and can be sent to another process."""
        bare = Snapshot(self.root, self.repository)
        bare.loose, bare.submodules = self.loose, self.submodules
        return bare

    @cached_property
    def is_partial(self) -> bool:
        """Whether its clone leaves contents on the remote until they are needed."""
        return bool(self.repository and self.repository.is_partial())

    def _read(self, versions: Sequence[tuple[str, str]], blobs: Blobs | None) -> Iterator[bytes | None]:
        stored = [blob for _, blob in versions if blob and blob not in self.loose and not blob.startswith(_ON_DISK)]
        from_git = blobs.read(stored) if blobs else iter(())
        for path, blob in versions:
            if blob in self.loose:
                yield self.loose[blob]
            elif blob.startswith(_ON_DISK):
                yield _read_capped(self.root / path)
            else:
                yield next(from_git) if blob else None

    @cached_property
    def folders(self) -> set[str]:
        found = {path.rpartition("/")[0] for path in self.files}
        for folder in list(found):
            while (folder := folder.rpartition("/")[0]) not in found:
                found.add(folder)
        return found

    def has_folder(self, folder: str) -> bool:
        """Return whether a folder is one of `folders`, without finding them all."""
        return not folder or any(map(str.startswith, self.files, repeat(f"{folder}/")))

    def files_named(self, name: str) -> list[str]:
        """Return every file with this name, in any folder and any letter case."""
        return self._by_name.get(name.casefold(), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in self.files:
            names.setdefault(path.rpartition("/")[2].casefold(), []).append(path)
        return names

    def follow(self, path: str) -> str | None:
        """Resolve the symlinks in a path. None if they loop or lead out of the repository."""
        for _ in range(_MAX_SYMLINK_HOPS):
            link = path if self.symlinks else ""
            while link and link not in self.symlinks:
                link = link.rpartition("/")[0]
            if not link:
                return path
            target = (self.read(link) or b"").decode(errors="replace")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(link), target) + path[len(link) :])
            if f"{path}/".startswith(("/", "../")):
                return None
        return None

    def changes_since(self, commit: str | None) -> list[Change]:
        """Return what differs from a commit, or from nothing at all, with git's idea of renames."""
        if commit not in self._changes:
            self._changes[commit] = self._compare(commit)
        return self._changes[commit]

    def undo(self, changes: Iterable[Change]) -> Snapshot:
        """Return the snapshot as it was before `changes`: cheaper than listing a whole commit."""
        earlier = self._copy()
        changes = list(changes)
        restored = {change.old_path for change in changes if change.old}  # these keep their place in the listing
        for change in changes:
            if change.path not in restored:
                earlier._put(change.path, "")
        for change in changes:
            if change.old:
                earlier._put(change.old_path, change.old, symlink=change.was_symlink)
        return earlier

    def with_files(self, contents: Mapping[str, bytes | None]) -> Snapshot:
        """Return a copy with files written or, for None, removed."""
        later = self._copy()

        for path, data in contents.items():
            later._put(path, "" if data is None else later.keep(data))
        return later

    def only(self, wanted: Callable[[str], bool]) -> Snapshot:
        """Return a copy in which the other files don't exist, and never changed."""
        part = self._copy()
        part.files = {path: blob for path, blob in self.files.items() if wanted(path)}
        part.symlinks = set(filter(wanted, self.symlinks))
        part._wanted = wanted
        return part

    def _compare(self, commit: str | None) -> list[Change]:
        if commit is None or self.repository is None:
            return [Change(path, "", blob) for path, blob in self.files.items()]
        if commit not in self._git_diffs:
            self._git_diffs[commit] = (
                _diff(self.repository, "diff-tree", "-r", commit, self.commit)
                if self.commit
                else staged_changes(self.repository, commit)
            )
        listed = self._git_diffs[commit]
        old = self._listed | {c.path: "" for c in listed} | {c.old_path: c.old for c in listed}
        if self._wanted:
            old = {path: blob for path, blob in old.items() if self._wanted(path)}
        deleted = {path: blob for path, blob in old.items() if blob and path not in self.files}
        sources = {c.path: c.source for c in listed if c.source}
        by_content = {blob: path for path, blob in deleted.items()}
        symlinks = {c.old_path for c in listed if c.was_symlink}
        changes = []
        for path, blob in old.items():
            new = self.files.get(path, blob)
            source = "" if blob else sources.get(path) or by_content.get(new, "")
            if new and source in deleted:
                changes.append(Change(path, deleted.pop(source), new, source, source in symlinks))
            elif new != blob:
                changes.append(Change(path, blob, new, "", path in symlinks))
        return changes + [Change(path, blob, "", "", path in symlinks) for path, blob in deleted.items()]

    def _copy(self) -> Snapshot:
        copy = Snapshot(self.root, self.repository, self.commit)
        copy.taken_at = self.taken_at
        copy.files, copy._listed = dict(self.files), dict(self._listed)
        copy.symlinks, copy.submodules, copy._wanted = set(self.symlinks), self.submodules, self._wanted
        copy._blobs, copy._local_blobs = self._blobs, self._local_blobs
        copy.loose, copy._git_diffs = self.loose, self._git_diffs
        return copy

    def _put(self, path: str, blob: str, *, symlink: bool = False) -> None:
        self._listed.setdefault(path, self.files.get(path, ""))
        if blob:
            self.files[path] = blob
        else:
            self.files.pop(path, None)
        (self.symlinks.add if symlink else self.symlinks.discard)(path)

    def keep(self, data: bytes) -> str:
        """Return the content id of some bytes, which can be read by it from now on."""
        import hashlib

        algorithm = self.repository.object_format if self.repository else "sha1"
        blob = hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()
        self.loose[blob] = data
        return blob

    def _load_listing(self, listing: str) -> None:
        """Take entries of the form `<mode> <id> <stage>\\t<path>`."""
        tab = listing.find("\t")
        self.files = {entry[tab + 1 :]: entry[7 : tab - 2] for entry in split_z(listing)}
        self.symlinks, self.submodules = _paths_with_mode(listing, SYMLINK), _paths_with_mode(listing, SUBMODULE)

    def _load_from_disk(self, paths: Iterable[str]) -> None:
        for path in paths:
            location = f"{self.root}/{path}"
            try:
                status = os.lstat(location)
            except (FileNotFoundError, NotADirectoryError):
                self._put(path, "")
                continue
            if stat.S_ISLNK(status.st_mode):
                self._put(path, self.keep(os.fsencode(os.readlink(location))), symlink=True)
            elif stat.S_ISDIR(status.st_mode):  # a submodule, or a repository nested in this one
                self.submodules.add(path.rstrip("/"))
            elif stat.S_ISREG(status.st_mode) and path.lower().endswith(_HASHED):
                self._put(path, self.keep(_read_capped(location)))
            elif stat.S_ISREG(status.st_mode):
                self._put(path, f"{_ON_DISK}{status.st_ino}-{status.st_size}-{status.st_mtime_ns}")


def _paths_with_mode(listing: str, mode: str) -> set[str]:
    entries = f"\0{listing}".split(f"\0{mode} ")[1:]
    return {entry[entry.index("\t") + 1 :].partition("\0")[0] for entry in entries}


def staged_changes(repository: Repository, commit: str | None) -> list[Change]:
    """Return what the index changes against a commit, or against nothing at all."""
    base = commit or repository.git("hash-object", "-t", "tree", "--stdin").strip()
    return _diff(repository, "diff-index", "--cached", "--ita-invisible-in-index", base)


def _diff(repository: Repository, command: str, *args: str) -> list[Change]:
    try:
        return parse_changes(repository.git(command, "-M", *RAW, *args))
    except GitError:  # the clone lacks a file's contents, without which only exact renames can be found
        return parse_changes(repository.git(command, "-M100%", *RAW, *args))


def index_snapshot(repository: Repository) -> Snapshot:
    """Return what is staged."""
    snapshot, index = Snapshot(repository.root, repository), repository.start_git("ls-files", "--stage", "-z")
    if repository.head:
        snapshot._git_diffs[repository.head] = staged_changes(repository, repository.head)
    snapshot._load_listing(listing := index.output())
    # `git add -N` leaves an empty entry that no commit will hold.
    empty = _EMPTY_BLOBS[repository.object_format]
    if re.search(rf"{empty} 0\t[^\0]*\.md\0", listing):
        for path in split_z(repository.git("diff-files", "--name-only", "--diff-filter=A", "-z")):
            del snapshot.files[path]
    return snapshot


def commit_snapshot(repository: Repository, commit: str) -> Snapshot:
    snapshot = Snapshot(repository.root, repository, commit)
    listing = repository.git("ls-tree", "-r", "-z", "--full-tree", commit)
    snapshot._load_listing(re.sub(r"(?<![^\0])(\d+) \w+ (\w+)\t", r"\1 \2 0\t", listing))
    return snapshot


def start_worktree_snapshot(repository: Repository, even_if_ignored: Collection[str] = ()) -> Callable[[], Snapshot]:
    """Have git list the index and the disk's changes on top, and return the function that waits for that snapshot."""
    started, running = time.time_ns(), start_status(repository)
    index = repository.start_git("ls-files", "--stage", "-z")  # so files outside a sparse checkout still exist

    def finish() -> Snapshot:
        snapshot = Snapshot(repository.root, repository)
        snapshot.taken_at = started
        snapshot._load_listing(index.output())
        status = parse_status(running.output())
        if status.index_equals:
            snapshot._git_diffs[status.index_equals] = []
        snapshot._load_from_disk(status.on_disk)
        if ignored := repository.ignored(f"{folder}/" for folder in even_if_ignored if folder):
            snapshot._load_from_disk(split_z(repository.git("ls-files", "--others", "-z", "--", *literal(ignored))))
        return snapshot

    return finish


def folder_snapshot(root: Path) -> Snapshot:
    snapshot = Snapshot(root, None)
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - NEVER_WALKED)
        links = [name for name in subfolders if os.path.islink(os.path.join(folder, name))]
        prefix = f"{Path(folder).relative_to(root).as_posix()}/".removeprefix("./")
        snapshot._load_from_disk(prefix + name for name in sorted(names + links))
    return snapshot


def path_snapshot(paths: Iterable[str]) -> Snapshot:
    """Return files without contents, for questions that paths alone answer."""
    snapshot = Snapshot(Path(), None)
    snapshot.files = dict.fromkeys(paths, "")
    return snapshot


def _read_capped(location: str | Path) -> bytes:
    with open(location, "rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES) + 1)
