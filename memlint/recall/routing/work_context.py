"""What the work at hand is about: the files that it touches, and what was said of it."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memlint.git.branch import Branch, current_branch
from memlint.git.snapshot import Snapshot
from memlint.memory.view import View
from memlint.notes.secrets import mask
from memlint.notes.words import words
from memlint.recall.query import MAX_QUERY_CHARS
from memlint.storage.history import LoggedCommit

MAX_PATHS = 100  # for text and history; a note's own `paths` are matched against all
_READ_BYTES = 60_000
_BRANCH_COMMITS = 30
_RECENT_COMMITS = 3
_SWEEP = 50  # a commit of more files is about none of them
_PATH_LIKE = r"[\w./-]+"


class Topic(NamedTuple):
    text: str
    origin: str  # such as "the prompt"


class WorkContext(NamedTuple):
    topics: list[Topic]
    paths: list[str]  # from the project's root, the most pertinent first
    names: Mapping[str, str]  # for the first MAX_PATHS, the shortest ending that no other file has
    texts: list[str]  # how those files start


class _Commit(NamedTuple):
    subject: str
    paths: list[str]


def prompt_context(view: View, prompt: str) -> WorkContext:
    """Return the context of a prompt and the files that it names. Nothing is inferred from the repository."""
    paths = _named_in(view, prompt)
    topics = [Topic(prompt, "the prompt")]
    return _context(topics, paths, view.code.snapshot) if paths else WorkContext(_said(topics), [], {}, [])


def read_context(
    view: View, paths: Sequence[str] = (), prompt: str = "", folder: str = "", guesses: bool = True
) -> WorkContext:
    """Return what the work is about.

    `paths` replace those that would be inferred; they and `folder` run from the root. With `guesses` and nothing
    else to go by, the latest commits stand for the work.
    """
    repository = view.project.checkout.repository
    if repository is None and not paths:
        return prompt_context(view, prompt)
    snapshot = view.code.snapshot
    branch = current_branch(repository, _BRANCH_COMMITS) if repository else Branch("", [])
    topics = [Topic(prompt, "the prompt"), Topic(re.sub("[-_/]", " ", mask(branch.name)), "the branch name")]
    found = [file for path in paths for file in _files_at(path, snapshot)]
    if not found:
        history = view.code.layer.history
        commits = _commits(view, history.commits(branch.commits))
        pending = view.code.pending if repository else []
        found = _code(view, [*(change.path for change in pending), *(p for commit in commits for p in commit.paths)])
        if folder and not prompt:
            topics.append(Topic(folder.rpartition("/")[2], "the current folder"))
            found = found or _code(view, _files_at(folder, snapshot))
        # The trunk's last commits are a guess, so anything that is known to be this work's goes before them.
        if guesses and not (found or commits or prompt):
            commits = _commits(view, history.latest_commits(_RECENT_COMMITS, _SWEEP))
            found = _code(view, [path for commit in commits for path in commit.paths])
        # A subject of one word, such as "init" or "wip", names no topic.
        topics += [Topic(c.subject, "a recent commit") for c in commits[:_RECENT_COMMITS] if len(words(c.subject)) > 1]
    return _context(topics, [*_named_in(view, prompt), *found], snapshot)


def _context(topics: list[Topic], paths: list[str], snapshot: Snapshot) -> WorkContext:
    paths = list(dict.fromkeys(paths))
    namesakes: dict[str, list[str]] = {path.rpartition("/")[2]: [] for path in paths[:MAX_PATHS]}
    for file in snapshot.files:
        if (name := file[file.rfind("/") + 1 :]) in namesakes:
            namesakes[name].append(file)
    names = {path: _own_name(path, namesakes[path.rpartition("/")[2]]) for path in paths[:MAX_PATHS]}
    contents = snapshot.read_many([path for path in names if path in snapshot.files])
    texts = [data[:_READ_BYTES].decode(errors="replace") for data in contents if data]
    return WorkContext(_said(topics), paths, names, texts)


def _said(topics: list[Topic]) -> list[Topic]:
    """Return the topics with secrets masked. Reasons quote single words, among which a secret would go unseen."""
    return [Topic(mask(text[:MAX_QUERY_CHARS]), origin) for text, origin in topics if text.strip()]


def _own_name(path: str, namesakes: list[str]) -> str:
    """Return the shortest ending of a path that no other file has. A file that doesn't exist keeps its whole path."""
    parts, others = path.split("/"), [f"/{other}" for other in namesakes if other != path]
    endings = ("/".join(parts[-count:]) for count in range(1, len(parts))) if path in namesakes else ()
    return next((end for end in endings if not any(other.endswith(f"/{end}") for other in others)), path)


def _files_at(path: str, snapshot: Snapshot) -> list[str]:
    """Return the file at a path, or the files in a folder."""
    if path in snapshot.files:
        return [path]
    prefix = f"{path}/".lstrip("/")
    return [file for file in snapshot.files if file.startswith(prefix)] or [path]


def _named_in(view: View, prompt: str) -> list[str]:
    root = view.project.checkout.root
    written = (word.rstrip(".") for word in re.findall(_PATH_LIKE, prompt[:MAX_QUERY_CHARS]))
    likely = islice(dict.fromkeys(word for word in written if "." in word or "/" in word), MAX_PATHS)
    files = (Path(os.path.normpath(root / word)) for word in likely)
    return [file.relative_to(root).as_posix() for file in files if file.is_relative_to(root) and os.path.isfile(file)]


def _code(view: View, paths: list[str]) -> list[str]:
    """Return the paths without the notes themselves, which are not what the work is about."""
    return paths if view.layer.is_elsewhere else [path for path in paths if path not in view.main.places]


def _commits(view: View, commits: list[LoggedCommit]) -> list[_Commit]:
    layer = view.code.layer
    focused = [commit for commit in commits if 0 < commit.files <= _SWEEP and layer.sees_all_of(commit.id)]
    changes = layer.history.changes_in(commit.id for commit in focused)
    return [_Commit(commit.subject, [change.path for change in changes[commit.id]]) for commit in focused]
