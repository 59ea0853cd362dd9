"""A repository, reached through the user's own git."""

import os
import re
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from memlint.errors import MemlintError
from memlint.files import read_file, replace_file
from memlint.progress import log_time

# Git exports these to hooks. They describe one repository, and would mislead git in any other.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
OFFLINE = {"GIT_NO_LAZY_FETCH": "1"}


class GitError(MemlintError):
    """A git command failed."""


class Running:
    """A git command that has started, so that several can run side by side."""

    def __init__(self, cwd: Path, env: Mapping[str, str], args: tuple[str, ...], spool: bool = False) -> None:
        """With `spool`, output goes to a file, so that git needn't wait for a reader."""
        self._args, self._started = args, time.monotonic()
        self._spool = _temporary_file() if spool else None
        pipe = subprocess.PIPE
        try:
            self.process = subprocess.Popen(
                ("git", *args), cwd=cwd, env=env, stdin=pipe, stdout=self._spool or pipe, stderr=pipe
            )
        except FileNotFoundError as error:
            raise GitError(f"cannot run git in {cwd}: {error}. Is git installed and on PATH?") from None

    def wait(self, seconds: float) -> bool:
        """Wait a moment, and return whether the output can be read: a spooling command must have ended."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self._spool is None or self.process.returncode is not None

    def output(self, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        stdout, stderr = self.process.communicate(stdin.encode("utf-8", "surrogateescape"))
        if self._spool:
            with self._spool:
                self._spool.seek(0)
                stdout = self._spool.read()
        log_time(f"git {' '.join(self._args)}", self._started)
        if self.process.returncode not in ok:
            reason = without_credentials((stderr or stdout).decode(errors="replace").strip())
            raise GitError(f"git {command_name(self._args)} failed: {reason}")
        return stdout.decode("utf-8", "surrogateescape")


def _temporary_file() -> IO[bytes] | None:
    import tempfile

    with suppress(OSError):  # on a full disk, git waits for its reader after all
        return tempfile.TemporaryFile()
    return None


class Repository(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path  # shared by all worktrees
    object_format: str
    head: str | None  # as it was at discovery; None before the first commit
    env: Mapping[str, str]
    # The file and pattern of each ignore rule that doesn't count.
    disregarded_ignores: frozenset[tuple[str, str]] = frozenset()

    def start_git(self, *args: str, env: Mapping[str, str] | None = None, spool: bool = False) -> Running:
        """Start a git command. Only this package may call it, or `git`."""
        return Running(self.root, {**self.env, **(env or {})}, args, spool)

    def git(self, *args: str, stdin: str = "", env: Mapping[str, str] | None = None, ok: tuple[int, ...] = (0,)) -> str:
        """Run a git command and return its output. Raises GitError unless its exit status is in `ok`."""
        return self.start_git(*args, env=env).output(stdin, ok)

    def config(self, key: str, *options: str) -> str | None:
        return self.git("config", *options, "--get", key, ok=(0, 1)).rstrip("\n") or None

    def set_config(self, key: str, value: str | None) -> None:
        """Set a value in this repository's own config or, with None, remove it."""
        self.git("config", "--local", *(("--unset", key) if value is None else (key, value)), ok=(0, 5))

    def remove_config_section(self, name: str) -> None:
        self.git("config", "--local", "--remove-section", name)

    def remotes(self) -> list[str]:
        return self.git("remote").split()

    def main_remote(self) -> str | None:
        """Return the URL of `origin`, or else of the first remote."""
        found = self.git("config", "-z", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1))
        urls = dict(entry.partition("\n")[::2] for entry in split_z(found))
        return urls.get("remote.origin.url") or next(iter(urls.values()), None)

    def add_origin(self, url: str) -> None:
        self.git("remote", "add", "--", "origin", url)

    def worktrees(self) -> list[Path]:
        lines = self.git("worktree", "list", "--porcelain").splitlines()
        return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]

    def hooks_folder(self) -> Path:
        return (self.root / self.git("rev-parse", "--git-path", "hooks").rstrip("\n")).resolve()

    def is_tracked(self, path: str) -> bool:
        return bool(self.git("ls-files", "--", *literal([path])))

    def exclude(self, path: str) -> None:
        """Keep a file out of commits, without touching the repository's .gitignore."""
        if not self.ignored([path]):
            line = os.fsencode(f"\n{exclude_line(path)}")
            replace_file(self.exclude_file, (read_file(self.exclude_file) or b"") + line)

    @property
    def exclude_file(self) -> Path:
        return self.common_dir / "info" / "exclude"

    def object_id(self, name: str) -> str | None:
        """Return the id of any object, such as `HEAD:a.md`, or None if this clone lacks it."""
        return self.git("rev-parse", "--verify", "--quiet", name, env=OFFLINE, ok=(0, 1)).strip() or None

    def commit_id(self, revision: str) -> str | None:
        """Return the full id of the commit that a revision names, or None."""
        args = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self.git("rev-parse", *args, ok=(0, 1, 128)).strip() or None

    def merge_base(self, revision: str, other: str = "HEAD") -> str:
        """Return where two revisions forked. Raises GitError, with advice, if they never did."""
        advice = " This clone is shallow: run `git fetch --unshallow`." if self.shallow_commits() else ""
        commits = []
        for name in (revision, other):
            if not (commit := self.commit_id(name)):
                raise GitError(f"{name!r} is not a commit here. Check the name, or fetch it.{advice}")
            commits.append(commit)
        if base := self.git("merge-base", *commits, ok=(0, 1)).strip():
            return base
        raise GitError(f"{revision} and {other} share no history.{advice}")

    def shallow_commits(self) -> frozenset[str]:
        """Return the commits at which a shallow clone's history is cut off."""
        path = self.common_dir / "shallow"
        return frozenset(path.read_text().split() if path.exists() else ())

    def is_partial(self) -> bool:
        """Return whether this clone leaves contents on its remote until they are needed."""
        return bool(self.git("config", "--get-regexp", r"^remote\..*\.promisor$|^extensions\.partialclone$", ok=(0, 1)))

    def merge_heads(self) -> list[str]:
        """Return the commits being merged into HEAD, if a merge is under way."""
        path = self.git_dir / "MERGE_HEAD"
        if path.exists():
            return path.read_text().split()
        # `git merge` runs its hook before it writes MERGE_HEAD, but names the heads in the environment.
        return [name.removeprefix("GITHEAD_").lower() for name in self.env if name.startswith("GITHEAD_")]

    def unignores(self, path: str) -> bool:
        """Return whether a `.gitignore` has a `!` pattern for a file, which no line in `exclude_file` can outweigh."""
        found = self.git("check-ignore", "--no-index", "-zv", "--stdin", stdin=f"./{path}\0", ok=(0, 1, 128))
        return any(pattern.startswith("!") for pattern in split_z(found)[2:3])

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of the paths that git ignores."""
        # "./" keeps a leading colon from being read as pathspec magic.
        listing = "".join(f"./{path}\0" for path in paths)
        if not listing:
            return set()
        # 128: a path inside a submodule or behind a symlink, which git refuses to judge.
        cells = split_z(self.git("check-ignore", "--no-index", "-zv", "--stdin", stdin=listing, ok=(0, 1, 128)))
        rules = zip(cells[::4], cells[2::4], cells[3::4], strict=True)
        return {
            path.removeprefix("./")
            for file, pattern, path in rules
            if not pattern.startswith("!") and (file, pattern) not in self.disregarded_ignores
        }


def discover(folder: Path | None = None) -> Repository | None:
    """Find the repository that holds `folder`, or the one that git would act on here."""
    env = foreign_env()
    if folder is None:
        env |= {name: os.path.abspath(os.environ[name]) for name in _LOCATING if name in os.environ}
    cwd = folder or Path.cwd()
    query = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format")
    running = Running(cwd, {**env, "LC_ALL": "C"}, ("rev-parse", *query, "--verify", "--quiet", "HEAD"))
    try:
        root, git_dir, common_dir, object_format, *head = running.output(ok=(0, 1)).splitlines()
    except GitError as error:
        if "not a git repository" in str(error):
            return None
        raise
    common = (cwd / common_dir).resolve()
    return Repository(Path(root), Path(git_dir), common, object_format, head[0] if head else None, env)


def create(folder: Path) -> Repository:
    folder.mkdir(parents=True, exist_ok=True)
    Running(folder, foreign_env(), ("init", "--quiet")).output()
    repository = discover(folder)
    assert repository is not None
    return repository


def foreign_env() -> dict[str, str]:
    """Return the environment without the variables that tie git to the repository being committed."""
    return {name: value for name, value in os.environ.items() if name not in _LOCATING}


def literal(paths: Iterable[str]) -> list[str]:
    """Return pathspecs in which `*` and `:` mean themselves."""
    return [f":(literal){path or '.'}" for path in paths]


def exclude_line(path: str) -> str:
    """Return the line by which git ignores one file."""
    return "/" + re.sub(r"[*?\[\\ ]", r"\\\g<0>", path) + "\n"


def split_z(listing: str) -> list[str]:
    return listing.split("\0")[:-1]


def command_name(args: Sequence[str]) -> str:
    """Return the subcommand among git's arguments, past any `-c` settings."""
    return command_name(args[2:]) if args[0] == "-c" else args[0]


def without_credentials(text: str) -> str:
    """Return the text without any token that stands in a URL as its user, password or query."""
    text = re.sub(r"(?<=://)\S*@|[^\s/:'\"]+:[^\s/@]+@", "", text)
    return re.sub(r"\?[\w-]+=[^\s'\"]*", "", text)
