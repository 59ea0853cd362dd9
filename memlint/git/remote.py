"""The remote: what it holds, fetching from it, and pushing without force."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from memlint.errors import Refused
from memlint.git.branch import TRUNK_NAMES
from memlint.git.repository import GitError, Repository, create, without_credentials
from memlint.git.stashing import nothing_to_stash
from memlint.git.timed import Finished, TimedGit

_DENIED = (
    r"(?i)authentication failed|permission (?:denied|to)|could not read (?:username|password)|error: 40[13]|host key"
)
_RACE = r"\[rejected\]|cannot lock ref|failed to (?:update|lock)|incorrect old value|reference already exists"
_TOO_LARGE = r"(?i)too (?:large|big)|large file|exceed|size limit|GH001|\b413\b"
_DEFAULT_NAMES = ("main", "master")  # that `git init` gives, so that two machines may differ by chance
_REMEMBERED = 200  # earlier tips of a branch


class Unreachable(GitError):
    """The remote didn't answer."""


class Rejection(NamedTuple):
    is_race: bool  # someone else pushed first; otherwise the server declined
    reason: str

    @property
    def is_about_size(self) -> bool:
        return re.search(_TOO_LARGE, self.reason) is not None


class Remote:
    def __init__(self, timed_git: TimedGit, name: str, branch: str, is_tracked: bool) -> None:
        self._git = timed_git
        self.name = name
        self.branch = branch  # upstream
        self.is_tracked = is_tracked
        self.tips: dict[str, str] = {}  # every branch, as last seen
        self._default: str | None = None
        self._replaced: dict[str, str] = {}  # the tip that a fetch took the place of

    @property
    def label(self) -> str:
        return f"{without_credentials(self.name)}/{self.branch}"

    @property
    def url(self) -> str:
        return without_credentials(self._git.repository.config(f"remote.{self.name}.url") or self.name)

    def tracking_ref(self, branch: str) -> str:
        return f"refs/remotes/{self.name}/{branch}"

    def survey(self, prefer_default: bool = False) -> None:
        """Ask the remote for its branches, since tracking refs may be stale or from an earlier URL."""
        listing = self._reach("ls-remote", "--symref", "--", self.name, "HEAD", "refs/heads/*").output
        self.tips = {branch: tip for tip, branch in re.findall(r"(?m)^(\w+)\trefs/heads/(.*)$", listing)}
        default = re.findall(r"(?m)^ref: refs/heads/(.*)\tHEAD$", listing)
        self._default = next((branch for branch in (*default, *_DEFAULT_NAMES) if branch in self.tips), None)
        if self.branch not in self.tips and (prefer_default or self.branch in _DEFAULT_NAMES):
            self.branch = self._default or self.branch

    def leave_side_branch(self) -> str | None:
        """Take the default branch for upstream, if the tracked one is a piece of work. Return that one's name."""
        side = self.branch
        if side in TRUNK_NAMES or self._default in (None, side):
            return None
        self.branch, self.is_tracked = self._default or side, False
        return side

    def last_seen(self, branch: str) -> str | None:
        return self._git.repository.commit_id(self.tracking_ref(branch))

    @property
    def trunk(self) -> str | None:
        """Its upstream branch or, while that is yet to be pushed, the one that it most likely came from."""
        return next((branch for branch in (self.branch, *_DEFAULT_NAMES) if branch in self.tips), None)

    @property
    def vanished_trunks(self) -> list[str]:
        """The usual main branches that it lacks, as after a purge that published a clean one under a new name."""
        return [branch for branch in _DEFAULT_NAMES if branch not in self.tips]

    def former_tips(self, branch: str) -> list[str]:
        """Return the commits at which this clone has seen a branch, whoever fetched them."""
        repository, ref = self._git.repository, self.tracking_ref(branch)
        logged = repository.git("rev-list", "--walk-reflogs", f"-{_REMEMBERED}", ref, "--", ok=(0, 128)).split()
        first = repository.commit_id(f"{ref}@{{{len(logged)}}}")  # `git clone` logs none, but the next entry names it
        return list(filter(None, [self._replaced.get(branch) or self.last_seen(branch), *logged, first]))

    def fetch(self, branch: str) -> str | None:
        """Fetch a branch and return its commit, or None if the survey found no such branch."""
        if branch not in self.tips:
            return None
        if (seen := self.last_seen(branch)) != self.tips[branch]:
            self._replaced |= {branch: seen} if seen else {}
            only = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
            self._reach("fetch", *only, "--", self.name, f"+refs/heads/{branch}:{self.tracking_ref(branch)}")
            self.tips[branch] = self.last_seen(branch) or self.tips[branch]
        return self.tips[branch]

    def push(self, commit: str, branch: str) -> Rejection | None:
        """Push without force. Return the server's rejection, or None if it took the commit."""
        only = ("--porcelain", "--no-follow-tags", "--recurse-submodules=no")
        with nothing_to_stash(self._git.repository, {"LANGUAGE": "en"}) as env:  # for the pre-push hook
            reply = self._git.call("push", *only, "--", self.name, f"{commit}:refs/heads/{branch}", env=env)
        if reply.ok:
            return None
        if rejected := re.search(r"(?m)^!\t\S+\t(.*)", reply.output):
            said = re.findall(r"(?m)^remote: *(\S.*?) *$", reply.complaint)
            return Rejection(bool(re.search(_RACE, rejected[1])), " ".join(said) or rejected[1])
        if (rejection := Rejection(False, reply.complaint)).is_about_size and re.search("remote|RPC", reply.complaint):
            return rejection
        if "failed to push some refs" in reply.complaint and not re.search(r"(?m)^fatal: ", reply.complaint):
            said = [line for line in f"{reply.output}{reply.complaint}".splitlines() if "failed to push" not in line]
            raise Refused("\n".join(["the pre-push hook refused the push. Your notes are kept.", *said]))
        raise self._failure(reply)

    def _reach(self, *args: str) -> Finished:
        reply = self._git.call(*args, env={"LANGUAGE": "en"})
        if not reply.ok:
            raise self._failure(reply)
        return reply

    def _failure(self, reply: Finished) -> GitError:
        if re.search(_DENIED, reply.complaint):
            return GitError(
                f"{self.url} denied access. Your notes are kept; sign in, and sync again.\n{reply.complaint}"
            )
        if "cannot lock ref" in reply.complaint:
            return GitError(reply.complaint)
        return Unreachable(re.sub(r"^(?:fatal|error): ", "", reply.complaint.partition("\n")[0]))


def find_remote(timed_git: TimedGit, branch: str) -> Remote | None:
    """Return the branch's own remote, or else `origin`, or else the only one."""
    repository = timed_git.repository
    names = repository.remotes()
    tracked = repository.config(f"branch.{branch}.remote")
    if tracked in names and (merge := repository.config(f"branch.{branch}.merge")):
        return Remote(timed_git, f"{tracked}", merge.removeprefix("refs/heads/"), True)
    if len(names) > 1 and "origin" not in names:
        raise GitError(f"there are several remotes. Choose one with `git branch --set-upstream-to REMOTE/{branch}`.")
    return Remote(timed_git, "origin" if "origin" in names else names[0], branch, False) if names else None


def fetch_from_origin(repository: Repository, what: str) -> None:
    """Fetch a refspec, a commit or `--unshallow`, without asking for a password."""
    repository.git("fetch", "--quiet", "--no-tags", "origin", what, env={"GIT_TERMINAL_PROMPT": "0"})


def _check_out_trunk(timed_git: TimedGit) -> None:
    """In a new repository, check out the main branch of `origin`, if it has any.

    `git clone` would take an empty branch where the server's HEAD names one that was never pushed.
    """
    remote = Remote(timed_git, "origin", _DEFAULT_NAMES[0], False)
    try:
        remote.survey(prefer_default=True)
        if branch := remote.trunk or min(remote.tips, default=None):
            remote.fetch(branch)
            timed_git.repository.git("checkout", "--quiet", "--track", "-B", branch, remote.tracking_ref(branch))
    except Unreachable as error:
        raise GitError(f"{remote.url} didn't answer: {error}. Check the address. Nothing was changed.") from None


@contextmanager
def cloned(url: str, root: Path) -> Iterator[None]:
    """Fetch a remote into a new or empty folder. It is left as it was if that, or the block, fails."""
    was_there = root.exists()
    repository = create(root)
    try:
        repository.add_origin(url)
        _check_out_trunk(TimedGit(repository, False, None))
        yield
    except BaseException:
        shutil.rmtree(root)
        if was_there:
            root.mkdir()
        raise
