"""Keeping the pre-commit framework from stashing.

Around every hook, pre-commit and prek take unstaged edits out of the work tree, and then put them back over whatever
an agent wrote meanwhile. They do nothing of the kind when git shows them no unstaged edit.
"""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from memlint.git.repository import Repository

_CONFIGS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
# A sparse checkout clears the first flag, and `git reset --hard` overwrites a file that has only the second.
_FLAGS = ("--skip-worktree", "--assume-unchanged")


@contextmanager
def nothing_to_stash(repository: Repository, env: Mapping[str, str]) -> Iterator[Mapping[str, str]]:
    """Yield the environment for a hook. Under a framework, it names a copy of the index in which nothing is edited."""
    index = Path(env.get("GIT_INDEX_FILE", repository.git_dir / "index"))
    if not (index.exists() and any((repository.root / name).exists() for name in _CONFIGS)):
        yield env
        return
    with tempfile.TemporaryDirectory(prefix="memlint-") as folder:
        copy = {**env, "GIT_INDEX_FILE": str(shutil.copy2(index, folder))}
        paths = repository.git("ls-files", "-z", env=copy)
        for flag in _FLAGS:
            repository.git("update-index", flag, "-z", "--stdin", stdin=paths, env=copy)
        yield copy
