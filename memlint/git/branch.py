"""The branch that is checked out, and moving refs."""

from typing import NamedTuple

from memlint.errors import Refused
from memlint.git.repository import Repository

TRUNK_NAMES = ("main", "master", "trunk", "develop", "development", "dev")
_PLACES = ("refs/heads/", "refs/remotes/origin/")
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def require_branch(repository: Repository) -> str:
    """Return the branch's name. Raises Refused if HEAD is detached, or git is in the middle of something."""
    if command := under_way(repository):
        raise Refused(f"a {command} is under way. End it with `git {command} --continue` or `--abort` first.")
    if repository.git("ls-files", "--unmerged"):
        raise Refused("git has unresolved conflicts here. `git status` lists them; resolve them first.")
    if ref := repository.git("symbolic-ref", "--quiet", "HEAD", ok=(0, 1)).strip():
        return ref.removeprefix("refs/heads/")
    raise Refused("HEAD is detached. Run `git switch BRANCH` first.")


def under_way(repository: Repository) -> str | None:
    """Return the git command that has stopped half-way or is running now, such as "rebase"."""
    return next((command for name, command in _UNDER_WAY.items() if (repository.git_dir / name).exists()), None)


def move_ref(repository: Repository, ref: str, commit: str, old: str | None = None) -> None:
    """Point a ref at a commit. Raises GitError unless it is at `old`, where "" means that it must be new."""
    repository.git("update-ref", "-m", "memlint sync", ref, commit, *([] if old is None else [old]))


class Branch(NamedTuple):
    name: str  # empty on the trunk, and on a detached HEAD
    commits: list[str]  # those that no trunk has, newest first


def current_branch(repository: Repository, most: int) -> Branch:
    """Return the branch, with at most `most` of its own commits."""
    patterns = ["refs/remotes/origin/HEAD", *(place + name for place in _PLACES for name in TRUNK_NAMES)]
    listing = repository.start_git(
        "for-each-ref", "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)", *patterns
    )
    name = repository.git("branch", "--show-current").strip()
    # A pattern also matches the branches under it, such as develop/login.
    trunks = [ref for ref in listing.output().split() if not ref.startswith(tuple(f"{p}/" for p in patterns))]
    if name in TRUNK_NAMES or any(place + name in trunks for place in _PLACES):
        return Branch("", [])
    if not trunks or repository.head is None:
        return Branch(name, [])
    own = repository.git("rev-list", "--no-merges", f"--max-count={most}", repository.head, "--not", *trunks, "--")
    return Branch(name, own.split())


def unmerged_branches(repository: Repository, trunk: str, most: int) -> list[tuple[str, str]]:
    """Return the name and the commit of the latest local branches that `trunk` doesn't hold."""
    latest = ("--sort=-committerdate", f"--count={most}", f"--no-merged={trunk}")
    cells = repository.git("for-each-ref", *latest, "--format=%(refname:lstrip=2) %(objectname)", "refs/heads").split()
    return list(zip(cells[::2], cells[1::2], strict=True))


def published_trunk(repository: Repository) -> str | None:
    """Return the commit of the default branch of `origin`, as it was last fetched."""
    return next(
        filter(None, (repository.commit_id(f"refs/remotes/origin/{name}") for name in ("HEAD", *TRUNK_NAMES))), None
    )
