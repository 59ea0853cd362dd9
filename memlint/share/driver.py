"""The merge driver, through which a plain `git pull` merges memory as `sync` does."""

import re
from pathlib import Path
from typing import NamedTuple

from memlint.files import has_block, put_block, replace_file
from memlint.git.branch import under_way
from memlint.git.callbacks import FIND_MEMLINT, python_path
from memlint.git.repository import Repository
from memlint.hosts import HOST
from memlint.hosts.agents import INSTRUCTION_FILES
from memlint.memory.memory import Memory
from memlint.memory.merge.files import merge_file
from memlint.memory.view import View
from memlint.share.paths import MemoryPaths
from memlint.storage.conflicts import conflict_path
from memlint.storage.layer import Layer, ProjectOptions
from memlint.storage.layout import HOST_INDEX, SCOPES
from memlint.write.apply import apply
from memlint.write.gate import Gate

# The verdict is a word, since a Python that can't start memlint exits 1 too. Without one, git merges as it would.
MERGED, CONFLICT, NOT_MEMORY = "merged", "conflict", "not-memory"
_COMMAND = (
    f"{FIND_MEMLINT}; "
    f'case "$("$@" merge-driver -- %O %A %B %P)" in {MERGED}*) exit 0;; {CONFLICT}*) exit 1;; esac; '
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
)
_SECTION = "merge.memlint"
_USUAL = (
    HOST_INDEX,
    *(name for name in INSTRUCTION_FILES if name != HOST.files.private_instructions),
    f"**/{HOST.files.rules}**/*.md",
    f"**/{HOST.files.folder}{HOST.files.subagent_stores}/**/*.md",
)
_USUAL_STORES = ("memory/", "wiki/", f"{SCOPES}/*/memory/", f"{SCOPES}/*/wiki/")


class Driven(NamedTuple):
    verdict: str
    copy: str | None = None  # where the other version was kept
    is_rebase: bool = False


def register(repository: Repository) -> Path:
    """Have git merge memory through memlint, and return the attributes file. It claims no other file."""
    prefixes = Memory(Layer(repository.root, repository, ProjectOptions())).layout.folders
    folders = dict.fromkeys([*_USUAL_STORES, *(re.sub(r"[^\w./-]", _any_character, prefix) for prefix in prefixes)])
    patterns = [*_USUAL, *(f"/{folder}**/*.md" for folder in folders)]
    block = "".join(f"{pattern} merge=memlint\n" for pattern in patterns)
    repository.set_config(f"{_SECTION}.name", "memlint's merge of notes and indexes")
    repository.set_config(f"{_SECTION}.driver", _COMMAND.format(python=python_path().replace("%", "%%")))
    file = _attributes(repository)
    put_block(file, block)
    return file


def unregister(repository: Repository) -> list[Path]:
    """Return the files that were restored."""
    undone, file = [], _attributes(repository)
    if has_block(file):
        put_block(file, "")
        undone.append(file)
    if repository.config(f"{_SECTION}.driver", "--local"):
        repository.remove_config_section(_SECTION)
        undone.append(repository.common_dir / "config")
    return undone


def drive(view: View, base: Path, ours: Path, theirs: Path, path: str) -> Driven:
    """Merge into `ours`, as git asks of a driver. A file that isn't memory is left as it is."""

    paths = MemoryPaths(view.layer, view.main.config, view.main.snapshot.files, [path])
    if paths.role(path) is None:
        return Driven(NOT_MEMORY)
    # In a rebase git calls upstream's version "ours", and the user's own "theirs".
    is_rebase = under_way(view.layer.require_git("merge-driver")) == "rebase"
    own, other = (theirs, ours) if is_rebase else (ours, theirs)
    merged = merge_file(path, paths.role(path), base.read_bytes() or None, own.read_bytes(), other.read_bytes())
    copy = None if merged.ours == merged.theirs else conflict_path(path, merged.theirs)
    if copy:
        apply(view, "merge-driver", lambda draft: draft.write(copy, merged.theirs), Gate.NONE)
    replace_file(ours, merged.ours)
    return Driven(CONFLICT if copy else MERGED, copy, is_rebase)


def _any_character(match: re.Match[str]) -> str:
    """Return a pattern for a character that would be misread, such as a bracket. `?` stands for one byte."""
    return "?" * len(match[0].encode(errors="replace"))


def _attributes(repository: Repository) -> Path:
    return repository.common_dir / "info" / "attributes"
