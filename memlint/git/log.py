"""Commits and the changes in them, parsed from git's raw format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.git.repository import Repository

RAW = ("--raw", "-z", "--no-abbrev", "--no-relative")
_RAW_CHANGE = re.compile(r":(\d+) \d+ (\w+) (\w+) (?:R\d+\0([^\0]*)|\w+)\0([^\0]*)\0")
# A commit starts with \1 right after a NUL or a newline, which no path can.
_COMMIT_START = re.compile(r"(?<![^\0\n])\x01(?=[<>][0-9a-f]{40})")
SYMLINK = "120000"


class Change(NamedTuple):
    path: str
    old: str  # content id; empty if the file is new
    new: str  # content id; empty if the file was deleted
    source: str = ""  # the path it was renamed from
    was_symlink: bool = False

    @property
    def old_path(self) -> str:
        return self.source or self.path


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int  # the author's, which survives a rebase
    day: str  # ISO date in the author's time zone
    author: str
    subject: str
    changes: list[Change]  # empty for a merge
    left: bool  # in `A...B`, reachable from A alone


def parse_changes(raw: str) -> list[Change]:
    return [
        Change(path, old if old.strip("0") else "", new if new.strip("0") else "", source, mode == SYMLINK)
        for mode, old, new, source, path in _RAW_CHANGE.findall(raw)
    ]


def log_args(revisions: str) -> tuple[str, ...]:
    """Parents before children. Only exact renames, which need no file contents."""
    fields = "--format=%x01%m%H%x00%P%x00%at%x00%as%x00%aN%x00%s"
    order = ("--topo-order", "--reverse", "--left-right")
    return ("log", *order, *RAW, "--root", "-M100%", "--no-show-signature", fields, revisions, "--")


def parse_log(output: str) -> Iterator[Commit]:
    for entry in _COMMIT_START.split(output)[1:]:
        head, parents, time, day, author, subject, raw = entry.split("\0", 6)
        changes = parse_changes(raw)
        yield Commit(head[1:], parents.split(), int(time or 0), day, author, subject, changes, head[0] == "<")


def last_day_changed(repository: Repository, commit: str, pathspecs: list[str]) -> str | None:
    args = ("-1", "--no-show-signature", "--format=%as", commit, "--", *pathspecs)
    return repository.run("log", *args).strip() or None
