"""The merge driver, through which a plain `git pull` merges memory as `sync` does."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from memlint.files import read_file, replace_file
from memlint.git.repository import Repository
from memlint.memory.workspace import Workspace
from memlint.storage.layout import SCOPES, holds_code

# The verdict is a word, since a Python that can't start memlint exits 1 too. Without one, git merges as it would.
MERGED, CONFLICT, NOT_MEMORY = "merged", "conflict", "not-memory"
_COMMAND = (
    'python={python}; if [ -x "$python" ]; then set -- "$python" -P -m memlint; else set -- memlint; fi; '
    f'case "$("$@" merge-driver -- %O %A %B %P)" in {MERGED}*) exit 0;; {CONFLICT}*) exit 1;; esac; '
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
)
_SECTION = "merge.memlint"
_BLOCK = re.compile(rb"# >>> memlint >>>\r?\n.*?# <<< memlint <<<\r?\n", re.S)
_USUAL = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "**/.claude/rules/**/*.md", "**/.claude/agent-memory/**/*.md")
_USUAL_STORES = ("memory/", "wiki/", f"{SCOPES}/*/memory/", f"{SCOPES}/*/wiki/")


class Driven(NamedTuple):
    verdict: str
    copy: str | None = None  # where the other version was kept


def register(repository: Repository) -> Path:
    """Returns the attributes file. Only memory is claimed, since that file overrides the project's own."""
    memory = Workspace(repository.root, repository).memory()
    prefixes = [store.prefix for store in memory.stores if store.root or not holds_code(memory.snapshot.files)]
    folders = dict.fromkeys([*_USUAL_STORES, *(re.sub(r"[^\w./-]", _any_character, prefix) for prefix in prefixes)])
    patterns = ["MEMORY.md", *_USUAL, *(f"/{folder}**/*.md" for folder in folders)]
    block = "".join(f"{pattern} merge=memlint\n" for pattern in patterns)
    python = shlex.quote(Path(sys.executable).as_posix()).replace("%", "%%")
    repository.run("config", "--local", f"{_SECTION}.name", "memlint's merge of notes and indexes")
    repository.run("config", "--local", f"{_SECTION}.driver", _COMMAND.format(python=python))
    file = _attributes(repository)
    # First, so that the user's own lines win.
    rest = _BLOCK.sub(b"", read_file(file) or b"")
    replace_file(file, f"# >>> memlint >>>\n{block}# <<< memlint <<<\n".encode() + rest)
    return file


def unregister(repository: Repository) -> list[Path]:
    """Returns the files that were restored."""
    undone, file = [], _attributes(repository)
    if _BLOCK.search(data := read_file(file) or b""):
        replace_file(file, _BLOCK.sub(b"", data) or None)
        undone.append(file)
    if repository.config(f"{_SECTION}.driver", "--local"):
        repository.run("config", "--local", "--remove-section", _SECTION)
        undone.append(repository.common_dir / "config")
    return undone


def is_registered(repository: Repository) -> bool:
    return bool(repository.config(f"{_SECTION}.driver") and _BLOCK.search(read_file(_attributes(repository)) or b""))


def drive(workspace: Workspace, base: Path, ours: Path, theirs: Path, path: str) -> Driven:
    """Merge into `ours`, as git asks of a driver. A file that isn't memory is left as it is."""
    from memlint.memory.draft import Draft
    from memlint.share.merge.files import merge_file
    from memlint.share.paths import MemoryPaths
    from memlint.storage.conflicts import conflict_path

    memory = workspace.memory()
    paths = MemoryPaths(workspace, memory.config, memory.snapshot.files, [path])
    if paths.role(path) is None:
        return Driven(NOT_MEMORY)
    merged = merge_file(path, paths.role(path), base.read_bytes() or None, ours.read_bytes(), theirs.read_bytes())
    copy = None if merged.ours == merged.theirs else conflict_path(path, merged.theirs)
    if copy:
        draft = Draft(memory)
        draft.write(copy, merged.theirs)
        draft.save()
    replace_file(ours, merged.ours)
    return Driven(CONFLICT if copy else MERGED, copy)


def _any_character(match: re.Match[str]) -> str:
    """For what a pattern would misread, such as a space or a bracket. `?` stands for one byte."""
    return "?" * len(match[0].encode(errors="replace"))


def _attributes(repository: Repository) -> Path:
    return repository.common_dir / "info" / "attributes"
