"""The git hooks that call `memlint make-way`. They are in place only while some memory waits to be merged."""

import os
from pathlib import Path

from memlint.files import has_block, marked_block, replace_file, within
from memlint.git.callbacks import FIND_MEMLINT, python_path
from memlint.git.repository import Repository

ASIDE = "aside.json"  # in a worktree's sync folder, while files are off the disk

_WAITING = "memlint/sync/waiting"
_AUTOSTASH, _IS_OURS = "rebase.autoStash", "memlint.setAutoStash"
# If git gives up, no hook follows. So a second process waits for git's end, and for that of any conflict.
_FUNCTIONS = """
is_busy() { kill -0 $PPID || [ -f "$1/MERGE_HEAD" ] || [ -d "$1/rebase-merge" ] || [ -d "$1/rebase-apply" ]; }
make_way() {
  run "$1"
  git_dir="$(git rev-parse --absolute-git-dir)" file="$(aside)"
  (
    while [ -f "$file" ] && is_busy "$git_dir"; do sleep 0.5; done
    [ ! -f "$file" ] || run
  ) </dev/null >/dev/null 2>&1 &
}
"""
# `git merge` names its target in the environment, and sets ORIG_HEAD before it looks at the files.
_ON_A_REF = r"""
case "$1 $(grep -E ' (ORIG_HEAD|refs/heads/.*)$')" in
"prepared "*" ORIG_HEAD")
  target="$(env | sed -n 's/^GITHEAD_\([0-9a-f]*\)=.*/\1/p')"
  [ -z "$target" ] || make_way "$target";;
"committed "*" refs/heads/"*) [ ! -f "$(aside)" ] || run;;
esac
"""
_HOOKS = {"reference-transaction": _ON_A_REF, "pre-rebase": '[ "$1" = --root ] || make_way "$1"\n'}


def guard_pulls(repository: Repository, is_waiting: bool) -> bool:
    """Note whether memory waits in this worktree, and guard pulls if it does in any. Return whether hooks do."""
    replace_file(repository.git_dir / _WAITING, b"" if is_waiting else None)
    is_wanted = bool(_marks(repository))
    _set_autostash(repository, is_wanted)
    return len(_set_hooks(repository, is_wanted)) == len(_HOOKS)


def unguard_pulls(repository: Repository) -> list[Path]:
    """Take the hooks away for every worktree, and return their files."""
    for file in _marks(repository):
        file.unlink()
    _set_autostash(repository, False)
    return _set_hooks(repository, False)


def _marks(repository: Repository) -> list[Path]:
    return [*repository.common_dir.glob(_WAITING), *repository.common_dir.glob(f"worktrees/*/{_WAITING}")]


def _set_hooks(repository: Repository, are_wanted: bool) -> list[Path]:
    """Write or remove the hooks, and return their files. Another's hook, or a folder that others use, is left alone."""
    folder, files = repository.hooks_folder(), []
    inner = within(folder, repository.root)
    if not (folder.is_relative_to(repository.common_dir) or (inner and repository.ignored([f"{inner}/hook"]))):
        return []
    for name, script in _HOOKS.items():
        if has_block(file := folder / name) or (are_wanted and not os.path.lexists(file)):
            replace_file(file, _hook(script) if are_wanted else None)
            files.append(file)
    for file in files if are_wanted else ():
        file.chmod(0o755)
    return files


def _hook(script: str) -> bytes:
    aside = f'aside() {{ echo "$(git rev-parse --git-dir)/memlint/sync/{ASIDE}"; }}\n'
    run = f'run() (commit="$1"; {FIND_MEMLINT.format(python=python_path())}; "$@" make-way $commit)'
    return b"#!/bin/sh\n" + marked_block(f"{aside}{run}{_FUNCTIONS}{script}exit 0\n")


def _set_autostash(repository: Repository, is_wanted: bool) -> None:
    """`git pull --rebase` refuses a changed file before it runs any hook. The user's own setting stands."""
    is_ours = repository.config(_IS_OURS) is not None
    if is_wanted != is_ours and (is_ours or repository.config(_AUTOSTASH) is None):
        for key in (_AUTOSTASH, _IS_OURS):
            repository.set_config(key, "true" if is_wanted else None)
