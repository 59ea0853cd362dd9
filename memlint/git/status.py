"""What `git status` says of the work tree. One call finds the edited and the untracked files, on several threads."""

from typing import NamedTuple

from memlint.git.repository import Repository, Running, split_z

_FIELDS_BEFORE_THE_PATH = {"1": 8, "u": 10, "?": 1}  # by the kind of entry: changed, unmerged and untracked
_HEAD = "# branch.oid "


class Status(NamedTuple):
    on_disk: list[str]  # the files that differ from the index, or that it lacks
    index_equals: str | None  # HEAD, if nothing is staged


def start_status(repository: Repository) -> Running:
    shown = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all")
    # A refreshed index is not written back, since its lock would stop the user's own git.
    args = ("status", *shown, "--no-renames", "--ignore-submodules=dirty")
    return repository.start_git(*args, env={"GIT_OPTIONAL_LOCKS": "0"})


def parse_status(output: str) -> Status:
    on_disk, head, is_staged = [], None, False
    for entry in split_z(output):
        if entry.startswith(_HEAD):
            head = entry.removeprefix(_HEAD)
        elif fields := _FIELDS_BEFORE_THE_PATH.get(entry[0]):
            in_index, in_work_tree = (".", "?") if entry[0] == "?" else (entry[2], entry[3])
            is_staged |= in_index != "."
            on_disk += [entry.split(" ", fields)[fields]] if in_work_tree != "." else []
    return Status(on_disk, None if is_staged else head)
