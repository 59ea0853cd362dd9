"""Making commits, with the user's hooks and signature."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from memlint.errors import Refused
from memlint.git.repository import GitError, Repository, literal
from memlint.git.stashing import nothing_to_stash
from memlint.git.timed import TimedGit
from memlint.git.trees import Objects, Tree, difference, patched

_UTF8 = ("-c", "i18n.commitEncoding=UTF-8")  # or git would label our message with the user's encoding


def run_hook(timed_git: TimedGit, name: str, *args: str, env: Mapping[str, str] | None = None) -> str | None:
    """Run a git hook. Return what it said if it failed, and otherwise None."""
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
        index = Path(env["GIT_INDEX_FILE"])
        staged = index.read_bytes()
        _require_hook(timed_git, "pre-commit", env=env | skipped)
        after = tree if index.read_bytes() == staged else objects.listed(env)
    return patched(tree, {path: after.get(path) for path in difference(head, tree)})


def make_commit(timed_git: TimedGit, objects: Objects, tree: Tree, parents: Sequence[str], message: str) -> str:
    """Make a commit that no branch points at yet, and return its id."""
    file = objects.temporary()
    file.write_bytes(message.encode(errors="surrogateescape"))
    _require_hook(timed_git, "prepare-commit-msg", str(file), "merge" if len(parents) > 1 else "message")
    _require_hook(timed_git, "commit-msg", str(file))
    signing = ["-S"] if timed_git.repository.config("commit.gpgSign", "--type=bool") == "true" else []
    links = [argument for parent in parents for argument in ("-p", parent)]
    reply = timed_git.call(*_UTF8, "commit-tree", *signing, *links, "-F", str(file), objects.write(tree))
    if not reply.ok:
        raise GitError(
            f"git could not {'sign' if signing else 'make'} the commit. Your notes are kept.\n{reply.complaint}"
        )
    return reply.output.strip()


def commit_files(
    repository: Repository, paths: list[str], message: str, *, force: bool = False, written: date | None = None
) -> str | None:
    """Commit only these files, past memlint's own gate. Return why that failed, or None."""
    dated = [f"--date={written}T23:59:59"] if written else []
    listed, stdin = ("--pathspec-from-file=-", "--pathspec-file-nul"), "\0".join(literal(paths))
    try:
        repository.git("add", *(["--force"] if force else []), *listed, stdin=stdin)
        repository.git(
            *_UTF8, "commit", "-q", "--only", *dated, "-m", message, *listed, stdin=stdin, env={"SKIP": "memlint"}
        )
    except GitError as error:
        return "git doesn't know your name and email" if "user.email" in str(error) else " ".join(str(error).split())
    return None


def _require_hook(timed_git: TimedGit, hook: str, *args: str, env: Mapping[str, str] | None = None) -> None:
    if objection := run_hook(timed_git, hook, *args, env=env):
        raise Refused(
            f"the {hook} hook refused the commit. Your notes are kept; mend this and sync again.\n{objection}"
        )
