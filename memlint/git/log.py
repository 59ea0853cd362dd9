"""Reading the log, whatever the user's settings for it, and parsing git's raw format."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from memlint.git.repository import OFFLINE, GitError, Repository, Running, literal, split_z

RAW = ("--raw", "-z", "--no-abbrev", "--no-relative")
_RAW_CHANGE = r":(\d+) \d+ (\w+) (\w+) (?:R\d+\0([^\0]*)|\w+)\0([^\0]*)\0"
# A commit starts with \1 right after a NUL or a newline, which no path can.
_COMMIT_START = r"(?<![^\0\n])\x01(?=[<>][0-9a-f]{40})"
SYMLINK = "120000"
# The user's settings could otherwise change the encoding, add signatures, follow renames or stop the command.
_LOG = ("-c", "log.date=iso", "log", "--encoding=UTF-8", "--no-show-signature", "--no-follow", "--no-color")


class Change(NamedTuple):
    path: str
    old: str  # content id; empty if the file is new
    new: str  # content id; empty if the file was deleted
    source: str = ""  # the path it was renamed from
    was_symlink: bool = False

    @property
    def old_path(self) -> str:
        return self.source or self.path

    @property
    def frees_path(self) -> bool:
        """Whether nothing is left at the old path, since the file was renamed or deleted."""
        return bool(self.source) or not self.new


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int  # the author's, which survives a rebase
    day: str  # ISO date in the author's time zone
    author: str
    subject: str
    changes: list[Change]  # empty for a merge
    left: bool  # in `A...B`, reachable from A alone


class Merge(NamedTuple):
    commit: str
    date: date
    author: str


def parse_changes(raw: str) -> list[Change]:
    return [
        Change(path, old if old.strip("0") else "", new if new.strip("0") else "", source, mode == SYMLINK)
        for mode, old, new, source, path in re.findall(_RAW_CHANGE, raw)
    ]


def start_log(repository: Repository, revisions: str, spool: bool) -> Running:
    """Start the log that `parse_log` reads: parents first, with only exact renames, which need no contents."""
    fields = "--format=%x01%m%H%x00%P%x00%at%x00%as%x00%aN%x00%s"
    order = ("--topo-order", "--reverse", "--left-right")
    args = (*_LOG, *order, *RAW, "--root", "-M100%", fields, revisions, "--")
    return repository.start_git(*args, env=OFFLINE, spool=spool)


def parse_log(output: str) -> Iterator[Commit]:
    for entry in re.split(_COMMIT_START, output)[1:]:
        head, parents, time, day, author, subject, raw = entry.split("\0", 6)
        changes = parse_changes(raw)
        yield Commit(head[1:], parents.split(), int(time or 0), day, author, subject, changes, head[0] == "<")


def last_day_changed(repository: Repository, commit: str, paths: Iterable[str]) -> date | None:
    days = _cells(repository, "%as", "-1", commit, "--", *literal(paths))
    return date.fromisoformat(days[0]) if days else None


def merges_touching(repository: Repository, paths: Iterable[str]) -> list[Merge]:
    """Return the merges that gave one of the files a text which neither side had, newest first."""
    selection = ("--merges", "--topo-order", f"{repository.head}", "--", *literal(paths))
    cells = _cells(repository, "%H%x00%as%x00%aN", *selection) if repository.head else []
    return list(map(Merge, cells[::3], map(date.fromisoformat, cells[1::3]), cells[2::3]))


def origins(repository: Repository, commits: Iterable[str], trailer: str) -> dict[str, tuple[str, str]]:
    """Return each commit's author's email, and the values of a trailer."""
    return _pairs(repository, commits, "%aE", f"%(trailers:key={trailer},valueonly,unfold,separator=%x2C)")


def messages(repository: Repository, commits: Iterable[str]) -> dict[str, str]:
    cells = _cells(repository, "%H%x00%B", "--no-walk", "--stdin", stdin="\n".join(commits))
    return dict(zip(cells[::2], cells[1::2], strict=True))


def authors_of(repository: Repository, commits: Collection[str]) -> dict[str, tuple[str, str]]:
    """Return the name and the email of each commit's author."""
    return _pairs(repository, commits, "%aN", "%aE") if commits else {}


def every_author(repository: Repository) -> list[tuple[str, str]]:
    """Return each name and email, the latest first."""
    cells = _cells(repository, "%aN%x00%aE", repository.head, "--") if repository.head else []
    return list(dict.fromkeys(zip(cells[::2], cells[1::2], strict=True)))


def renames_in(repository: Repository, commit: str) -> list[Change]:
    """Return the renames that git sees in a commit, with or without edits."""
    args = ("diff-tree", "-r", "-M", "--diff-filter=R", "--no-commit-id", *RAW, commit)
    return parse_changes(repository.git(*args, env=OFFLINE, ok=(0, 128)))  # 128: a partial clone lacks the contents


def paths_between(repository: Repository, first: str, second: str) -> list[str] | None:
    """Return the files that differ between two commits, or None if this clone no longer has one of them."""
    with suppress(GitError):
        return split_z(
            repository.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", first, second, env=OFFLINE)
        )
    return None


def uncommitted_paths(repository: Repository) -> list[str]:
    """Return the tracked files that may differ from HEAD, going by their times."""
    args = ("diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules")
    return split_z(repository.git(*args, repository.head, "--")) if repository.head else []


def _pairs(repository: Repository, commits: Iterable[str], first: str, second: str) -> dict[str, tuple[str, str]]:
    """Return two fields of each commit."""
    cells = _cells(repository, f"%H%x00{first}%x00{second}", "--no-walk", "--stdin", stdin="\n".join(commits))
    return dict(zip(cells[::3], zip(cells[1::3], cells[2::3], strict=True), strict=True))


def _cells(repository: Repository, fields: str, *args: str, stdin: str = "") -> list[str]:
    return split_z(repository.git(*_LOG, "-z", f"--format={fields}", *args, stdin=stdin, env=OFFLINE))


def common_ancestor(repository: Repository, first: str | None, second: str | None) -> str | None:
    return (first and second and repository.git("merge-base", first, second, ok=(0, 1, 128)).strip()) or None


def commits_between(repository: Repository, known: Sequence[str], tip: str) -> list[str]:
    """Return the commits that `tip` has and none of `known` has, newest first. Unknown ids are passed over."""
    listing = "".join([f"{tip}\n", *(f"^{commit}\n" for commit in known)])
    return repository.git("rev-list", "--topo-order", "--ignore-missing", "--stdin", stdin=listing).split()


def abandoned_commits(repository: Repository, tip: str) -> list[str]:
    """Return the commits behind `tip` that no ref holds any more, as after a reset, newest first."""
    return repository.git("rev-list", "--ignore-missing", tip, "--not", "--all").split()


def latest_elsewhere(repository: Repository, count: int) -> list[str]:
    """Return the latest commits that only another branch or the stash holds."""
    return repository.git("rev-list", "--ignore-missing", f"-{count}", "--all", "--not", "HEAD").split()


def written_in(repository: Repository, commits: Sequence[str]) -> list[tuple[str, str, str]]:
    """Return the commit, path and content id (empty if removed) of each change. A merge has only what no parent had."""
    args = ("diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "-z", "--no-renames", "--no-abbrev")
    cells = iter(repository.git(*args, stdin="".join(f"{commit}\n" for commit in commits)).split("\0")[:-1])
    found, commit = [], ""
    for cell in cells:
        if cell.startswith(":"):
            blob = cell.split()[-2]
            found.append((commit, next(cells), blob if blob.strip("0") else ""))
        else:
            commit = cell
    return found
