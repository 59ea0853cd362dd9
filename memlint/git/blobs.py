"""Reading file contents from git by id."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from subprocess import Popen

from memlint.git.repository import Repository
from memlint.notes.limits import MAX_BYTES
from memlint.progress import timed

_BATCH = 48  # requests that fit the smallest pipe buffer, so that writing them never blocks


class Blobs:
    """One long-lived `git cat-file`. Contents stop one byte past MAX_BYTES, which marks them as too big."""

    def __init__(self, repository: Repository, env: Mapping[str, str] | None = None) -> None:
        self._repository = repository
        self._env = env
        self._process: Popen[bytes] | None = None

    def read(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """Yield each blob in order, or None for one that this clone lacks."""
        done = 0
        while done < len(ids):
            answers = self._ask(ids[done : done + _BATCH])
            done += len(answers)
            yield from answers

    def _ask(self, ids: Sequence[str]) -> list[bytes | None]:
        if self._process is None:
            with timed("git cat-file --batch"):
                self._process = self._repository.start_git("cat-file", "--batch", env=self._env).process
            weakref.finalize(self, _stop, self._process)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        requests.write("".join(f"{blob}\n" for blob in ids).encode())
        requests.flush()
        answers: list[bytes | None] = []
        for _ in ids:
            header = replies.readline().split()
            if len(header) == 2:  # "<id> missing"
                answers.append(None)
                continue
            size = int(header[2]) if header else None
            answers.append(None if size is None else replies.read(min(size, MAX_BYTES + 1)))
            if size is None or size > MAX_BYTES:
                # Git dies on a blob that it may not fetch, and a restart is quicker than reading a huge one.
                _stop(self._process)
                self._process = None
                break
            replies.read(1)
        return answers


def _stop(process: Popen[bytes]) -> None:
    with process:
        process.kill()
