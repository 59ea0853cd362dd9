"""Keeping `git pull` from aborting over memory that waits in a proposal.

Git won't merge over a file that is changed or untracked. So while there is any, two hooks take it off the disk just
before git would refuse, and merge it back once the branch has moved, or git has given up.
"""

import os
from pathlib import Path

from memlint.files import has_block, marked_block, read_json, replace_file, write_json
from memlint.git.log import common_ancestor
from memlint.git.repository import Repository
from memlint.git.snapshot import staged_changes
from memlint.git.timed import TimedGit
from memlint.git.trees import Entry, Patch, difference, patched
from memlint.memory.draft import Draft
from memlint.memory.view import View
from memlint.share.clone import Clone
from memlint.share.driver import FIND_MEMLINT, python_path
from memlint.share.endings import taken_paths
from memlint.share.merging import Conflict, merge_trees
from memlint.share.proposal import accepted_versions, every_proposal
from memlint.storage.layout import is_markdown
from memlint.storage.transaction import writing
from memlint.write.apply import apply
from memlint.write.gate import Gate

_ASIDE = "aside.json"
_AUTOSTASH, _IS_OURS = "rebase.autoStash", "memlint.setAutoStash"
_START = f"""\
aside="$(git rev-parse --git-dir)/memlint/sync/{_ASIDE}"
run() ( arguments="$*"; {FIND_MEMLINT}; "$@" make-way $arguments )
make_way() {{{{
  run "$1"
  [ ! -f "$aside" ] || (while kill -0 $PPID; do sleep 0.2; done; run) </dev/null >/dev/null 2>&1 &
}}}}
"""
# `git merge` names its target in the environment, and sets ORIG_HEAD before it looks at the files.
_HOOKS = {
    "reference-transaction": f"""\
case "$1 $(grep -E ' (ORIG_HEAD|refs/heads/.*)$')" in
"prepared "*" ORIG_HEAD") target="$(env | sed -n 's/^GITHEAD_\\([0-9a-f]*\\)=.*/\\1/p')"; [ -n "$target" ] || exit 0;;
"committed "*" refs/heads/"*) target=;;
*) exit 0;;
esac
{_START}if [ -n "$target" ]; then make_way "$target"; elif [ -f "$aside" ]; then run; fi
exit 0
""",
    "pre-rebase": f'{_START}[ "$1" = --root ] || make_way "$1"\nexit 0\n',
}


def guard_pulls(repository: Repository, waiting: bool, is_tracked: bool = False) -> list[Path]:
    """Put the hooks in place while some memory is `waiting`, and else take them away. Return the files that changed.

    Another program's hook is never touched. `git pull --rebase` refuses a changed file that `is_tracked` before it
    runs any hook, so for that it is told to stash.
    """
    folder, changed = repository.hooks_folder(), []
    inner = folder.relative_to(repository.root).as_posix() if folder.is_relative_to(repository.root) else None
    is_local = folder.is_relative_to(repository.common_dir) or bool(inner and repository.ignored([f"{inner}/hook"]))
    for name, script in _HOOKS.items() if is_local else ():
        if has_block(file := folder / name) or (waiting and not os.path.lexists(file)):
            replace_file(file, b"#!/bin/sh\n" + marked_block(script.format(python=python_path())) if waiting else None)
            changed.append(file)
            if waiting:
                file.chmod(0o755)
    is_ours = repository.config(_IS_OURS) is not None
    if is_tracked != is_ours and (is_ours or repository.config(_AUTOSTASH) is None):
        for key in (_AUTOSTASH, _IS_OURS):
            repository.set_config(key, "true" if is_tracked else None)
    return changed


def step_aside(view: View, revision: str | None) -> list[Conflict]:
    """Answer a hook: put back what was taken before, and make way for a revision if one is coming."""
    clone = Clone(view, TimedGit(view.layer.require_git("make-way"), True, None), None, None)
    conflicts = put_back(clone)
    if target := revision and clone.repository.commit_id(revision):
        _make_way(clone, target)
    return conflicts


def _make_way(clone: Clone, target: str) -> None:
    """Take off the disk the changes to memory that stand in the way of merging a commit."""
    repository, objects = clone.repository, clone.objects
    fork, head = common_ancestor(repository, clone.head, target), objects.tree(clone.head)
    staged = {path for change in staged_changes(repository, clone.head) for path in (change.path, change.old_path)}
    incoming = difference(objects.tree(fork), objects.tree(target)).keys() - staged
    with writing(clone.layer.state_folder):
        local = {path: entry for path, entry in clone.uncommitted().items() if path in incoming and is_markdown(path)}
        if not local:
            return
        deliveries = (branch.delivery for branch in every_proposal(clone) if branch.delivery)
        taken = {path: entry for each in deliveries for path, entry in taken_paths(clone, each, target).items()}
        base = patched(head, {**taken, **accepted_versions(clone, fork, target, patched(head, local))})
        write_json(clone.state / _ASIDE, {path: [head.get(path), base.get(path), local[path]] for path in local})
        _write(clone, {path: head.get(path) for path in local})


def put_back(clone: Clone) -> list[Conflict]:
    """Merge what was taken off the disk into the files as they are now."""
    with writing(clone.layer.state_folder):
        if not (aside := read_json(clone.state / _ASIDE)):
            return []
        head, base, ours = ({path: Entry(*row[at]) for path, row in aside.items() if row[at]} for at in range(3))
        disk = clone.objects.from_disk(aside.keys(), head)
        base = patched(base, {path: disk.get(path) for path in aside if disk.get(path) == head.get(path)})  # not merged
        merged = merge_trees(clone.objects, clone.paths(aside), base, ours, disk)
        _write(clone, difference(disk, merged.tree))
        (clone.state / _ASIDE).unlink()
    return merged.conflicts


def _write(clone: Clone, patch: Patch) -> None:
    folder = clone.objects.temporary()
    clone.objects.check_out(patched({}, patch), folder)  # with the user's line ends

    def change(draft: Draft) -> None:
        for path, entry in patch.items():
            draft.write(path, (folder / path).read_bytes() if entry else None)

    apply(clone.view, "sync", change, Gate.NONE)
