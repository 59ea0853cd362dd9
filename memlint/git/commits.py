"""Making commits that no branch points at yet, with the user's hooks and signature."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from memlint.errors import Refused
from memlint.git.repository import GitError, Repository
from memlint.git.stashing import nothing_to_stash
from memlint.git.timed import TimedGit
from memlint.git.trees import Objects, Tree, difference, patched


def run_hook(timed_git: TimedGit, name: str, *args: str, env: Mapping[str, str] | None = None) -> str | None:
    """Returns what the hook said, if it failed."""
    with nothing_to_stash(timed_git.repository, {"GIT_EDITOR": ":", **(env or {})}) as shielded:
        reply = timed_git.call("hook", "run", "--ignore-missing", name, "--", *args, env=shielded)
    if "'hook' is not a git command" in reply.complaint:
        raise GitError("sync needs git 2.36 or later, to run your hooks. Upgrade git.")
    return None if reply.ok else reply.complaint or "It gave no reason."


def approve(timed_git: TimedGit, objects: Objects, head: Tree, tree: Tree, skip: str = "") -> Tree:
    """Run the pre-commit hook as if `tree` were staged. Returns it with what the hook restaged of the change."""
    with objects.index() as env:
        objects.update_index(difference(objects.listed(env), tree), env)
        skipped = {"SKIP": f"{os.environ.get('SKIP', '')},{skip}".lstrip(",")} if skip else {}
        _insist(timed_git, "pre-commit", env=env | skipped)
        after = objects.listed(env)
    return patched(tree, {path: after.get(path) for path in difference(head, tree)})


def make_commit(timed_git: TimedGit, objects: Objects, tree: Tree, parents: Sequence[str], message: str) -> str:
    file = objects.temporary()
    file.write_bytes(message.encode(errors="surrogateescape"))
    _insist(timed_git, "prepare-commit-msg", str(file), "merge" if len(parents) > 1 else "message")
    _insist(timed_git, "commit-msg", str(file))
    signing = ["-S"] if timed_git.repository.config("commit.gpgSign", "--type=bool") == "true" else []
    links = [argument for parent in parents for argument in ("-p", parent)]
    reply = timed_git.call("commit-tree", *signing, *links, "-F", str(file), objects.write(tree))
    if not reply.ok:
        raise GitError(
            f"git could not {'sign' if signing else 'make'} the commit. Your notes are kept.\n{reply.complaint}"
        )
    return reply.output.strip()


def common_ancestor(repository: Repository, first: str | None, second: str | None) -> str | None:
    return (first and second and repository.run("merge-base", first, second, ok=(0, 1)).strip()) or None


def commits_between(repository: Repository, known: Sequence[str], tip: str) -> list[str]:
    """Newest first. Those of `known` that this clone lacks are passed over."""
    listing = "".join([f"{tip}\n", *(f"^{commit}\n" for commit in known)])
    return repository.run("rev-list", "--topo-order", "--ignore-missing", "--stdin", stdin=listing).split()


def written_in(repository: Repository, commits: Sequence[str]) -> list[tuple[str, str, str]]:
    """Commit, path and content id (empty if removed) of each change. A merge has only what no parent had."""
    args = ("diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "-z", "--no-renames", "--no-abbrev")
    cells = iter(repository.run(*args, stdin="".join(f"{commit}\n" for commit in commits)).split("\0")[:-1])
    found, commit = [], ""
    for cell in cells:
        if cell.startswith(":"):
            blob = cell.split()[-2]
            found.append((commit, next(cells), blob if blob.strip("0") else ""))
        else:
            commit = cell
    return found


def _insist(timed_git: TimedGit, hook: str, *args: str, env: Mapping[str, str] | None = None) -> None:
    if objection := run_hook(timed_git, hook, *args, env=env):
        raise Refused(
            f"the {hook} hook refused the commit. Your notes are kept; mend this and sync again.\n{objection}"
        )
