"""Making a runner's checkout good enough to judge: its history, and the commit that the change starts from."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from memlint.errors import MemlintError
from memlint.git.remote import fetch_from_origin
from memlint.git.repository import GitError, Repository

_ADVICE = "Set `fetch-depth: 0` on actions/checkout."


def deepen(repository: Repository) -> None:
    """Fetch the whole history, from which ages and merge bases come. actions/checkout fetches one commit by default."""
    if repository.shallow_commits():
        try:
            fetch_from_origin(repository, "--unshallow")
        except GitError as error:
            raise MemlintError(f"this checkout is shallow, and can't be deepened. {_ADVICE} ({error})") from None


def base_of(repository: Repository, event: dict[str, Any]) -> str | None:
    """Return what the event's change is to be compared with. None if the event is no change."""
    if pull_request := event.get("pull_request"):
        head = repository.commit_id(pull_request["head"]["sha"])
        if head is None or repository.merge_base(head) != head:
            raise MemlintError("the checkout doesn't hold this pull request. Run on the `pull_request` event.")
        # The event's own `base.sha` can be older than the commit that the checkout was merged with.
        return _branch(repository, pull_request["base"]["ref"])
    if group := event.get("merge_group"):
        return str(group["base_sha"])
    if "before" not in event:
        return None
    if before := _commit(repository, event["before"]):
        return before
    default = event["repository"]["default_branch"]
    return None if event["ref"] == f"refs/heads/{default}" else _branch(repository, default)


def _branch(repository: Repository, name: str) -> str:
    tracking = f"refs/remotes/origin/{name}"
    if repository.commit_id(tracking) is None:
        try:
            fetch_from_origin(repository, f"+refs/heads/{name}:{tracking}")
        except GitError as error:
            raise MemlintError(f"the branch {name} is not here, and can't be fetched. {_ADVICE} ({error})") from None
    return tracking


def _commit(repository: Repository, commit: str) -> str | None:
    """Return a commit, fetched if need be. None for a new branch's zeros, or one that a forced push dropped."""
    if commit.strip("0") and repository.commit_id(commit) is None:
        with suppress(GitError):
            fetch_from_origin(repository, commit)
    return repository.commit_id(commit)
