"""What a commit says of its origin, beyond its author's name."""

from __future__ import annotations

from collections.abc import Iterable

from memlint.git.repository import Repository, split_z

SESSION_TRAILER = "Claude-Session"


def origins(repository: Repository, commits: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each commit, its author's email and its agent sessions, if it names any."""
    fields = f"--format=%H%x00%aE%x00%(trailers:key={SESSION_TRAILER},valueonly,unfold,separator=%x2C)"
    listing = "".join(f"{commit}\n" for commit in commits)
    cells = split_z(repository.run("log", "--no-walk", "--stdin", "--no-show-signature", "-z", fields, stdin=listing))
    return dict(zip(cells[::3], zip(cells[1::3], cells[2::3], strict=True), strict=True))
