"""The branch that is checked out, and the commits that are its own."""

from __future__ import annotations

from typing import NamedTuple

from memlint.git.repository import Repository

_TRUNK_NAMES = ("main", "master", "trunk", "develop")
_PLACES = ("refs/heads/", "refs/remotes/origin/")


class Branch(NamedTuple):
    name: str  # empty on the trunk, and on a detached HEAD
    commits: list[str]  # those that no trunk has, newest first


def current_branch(repository: Repository, most: int) -> Branch:
    patterns = ["refs/remotes/origin/HEAD", *(place + name for place in _PLACES for name in _TRUNK_NAMES)]
    listing = repository.start(
        "for-each-ref", "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)", *patterns
    )
    name = repository.run("branch", "--show-current").strip()
    # A pattern also matches the branches under it, such as develop/login.
    trunks = [ref for ref in listing.output().split() if not ref.startswith(tuple(f"{p}/" for p in patterns))]
    if name in _TRUNK_NAMES or any(place + name in trunks for place in _PLACES):
        return Branch("", [])
    if not trunks or repository.head is None:
        return Branch(name, [])
    own = repository.run("rev-list", "--no-merges", f"--max-count={most}", repository.head, "--not", *trunks, "--")
    return Branch(name, own.split())
