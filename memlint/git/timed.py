"""Git commands that may wait on a network, a hook or a person."""

import os
import subprocess
import time
from collections.abc import Mapping
from typing import NamedTuple

from memlint.git.repository import GitError, Repository, command_name, without_credentials
from memlint.progress import log_time

_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}
_WAYS_TO_PROMPT = ("GPG_TTY", "DISPLAY", "WAYLAND_DISPLAY", "SSH_ASKPASS", "VSCODE_GIT_IPC_HANDLE")
_GRACE_SECONDS = 1


class OutOfTime(GitError):
    """The time limit passed."""


class Finished(NamedTuple):
    ok: bool
    output: str
    complaint: str  # with no credential from a URL


class TimedGit:
    """Runs git within one time limit for all its calls and, if unattended, with no way to prompt."""

    def __init__(self, repository: Repository, unattended: bool, seconds: float | None) -> None:
        self.repository = repository
        self.unattended = unattended
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._env = dict(repository.env)
        if unattended:
            self._env = {name: value for name, value in self._env.items() if name not in _WAYS_TO_PROMPT} | _NO_PROMPTS

    @property
    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(0, self._deadline - time.monotonic())

    def call(self, *args: str, stdin: str = "", env: Mapping[str, str] | None = None) -> Finished:
        late = OutOfTime(f"the time limit passed during git {command_name(args)}.")
        if self.seconds_left == 0:
            raise late
        pipe, started = subprocess.PIPE, time.monotonic()
        # In a session of its own, git has no terminal at which ssh or a hook could ask.
        process = subprocess.Popen(
            ("git", *args), cwd=self.repository.root, env={**self._env, **(env or {})},
            stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=self.unattended,
        )  # fmt: skip
        try:
            stdout, stderr = process.communicate(stdin.encode(errors="surrogateescape"), self.seconds_left)
        except subprocess.TimeoutExpired:
            raise late from None
        finally:
            self._stop(process)
            log_time(f"git {' '.join(args)}", started)
        output, complaint = stdout.decode(errors="surrogateescape"), stderr.decode(errors="replace")
        return Finished(process.returncode == 0, output, without_credentials(complaint.strip()))

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        """End a process that still runs: gently at first, so that git removes its locks."""
        if process.returncode is not None:
            return
        if self.unattended and hasattr(os, "killpg"):
            from signal import SIGTERM

            os.killpg(process.pid, SIGTERM)
        else:
            process.terminate()
        try:
            process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
