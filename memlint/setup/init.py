"""`init`: start a memory repository, or adopt the memory that a repository has."""

from __future__ import annotations

import json
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.git import repository as git
from memlint.git.repository import GitError, Repository
from memlint.lint.engine import Linter
from memlint.memory.draft import Draft, drafting
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.notes.edits import Edit
from memlint.resources import TEMPLATE
from memlint.setup import gate, workflows
from memlint.share import driver
from memlint.storage.config import CONFIG_FILE
from memlint.storage.layout import holds_code

_CLUTTER = {".git", ".DS_Store", "Thumbs.db"}
_FIRST_INDEX = "memory/MEMORY.md"


class Initialised(NamedTuple):
    root: Path
    is_new: bool  # made from the template
    made_repository: bool
    written: list[str]
    audience: str | None
    reason: str | None  # for that audience; None if the config already named it
    stores: dict[str, int]  # and the files in each
    findings: dict[str, int]  # by severity
    gate: gate.Installed
    ci: workflows.Origin | None  # where the workflows that were written get memlint from
    kept_workflows: list[str]  # those that `--from` found already there
    commit_problem: str | None = None  # why a new repository has no first commit


def initialise(
    folder: Path, team: bool = False, stores: tuple[Path, ...] = (), source: str | None = None
) -> Initialised:
    """`source` is memlint's own git URL, for the workflows. A repository that is adopted gets them only with it."""
    origin = None if source is None else workflows.parse_origin(source)
    folder = folder.resolve()
    is_empty = not folder.exists() or not set(os.listdir(folder)) - _CLUTTER
    repository = git.discover(folder) if folder.exists() else None
    # An empty folder inside a repository gets one of its own, as it would from `git init`.
    if made_repository := repository is None or (is_empty and repository.root != folder):
        if folder == Path.home().resolve() or folder == folder.parent:
            raise MemlintError(f"won't make {folder} a repository. Name a new folder: `memlint init memory`.")
        repository = git.create(folder)
    assert repository is not None
    is_new = is_empty and repository.head is None
    named = (
        Workspace.find(folder, stores=[Path.cwd() / store for store in stores]) if stores else Workspace.here(folder)
    )
    if named.root != repository.root:
        raise MemlintError(f"--store must name a folder inside {repository.root}.")

    reason: str | None
    with drafting(Workspace(repository.root, repository)) as draft:
        if is_new:
            _copy_template(draft, team)
            origin = origin or workflows.recorded_origin()
            reason = "as asked" if team else "it is new; `--team` starts one for a team"
        else:
            reason = _adopt(draft, team, named.stores)
        kept = workflows.add(draft, origin) if origin else []
        draft.save()
    written = [draft.label(write.location) for write in draft.writes()]
    installed = gate.install(repository)
    driver.register(repository)
    problem = _first_commit(repository, written) if is_new else None

    memory = Workspace.here(repository.root).memory()
    sizes = Counter(place.store for place in memory.places.values())
    return Initialised(
        root=repository.root,
        is_new=is_new,
        made_repository=made_repository,
        written=written,
        audience=memory.config.audience,
        reason=reason,
        stores={store.root or ".": sizes[store] for store in memory.stores},
        findings=Counter(rated.severity for rated in Linter(memory).faults()),
        gate=installed,
        ci=origin if any(path.startswith(workflows.FOLDER) for path in written) else None,
        kept_workflows=kept,
        commit_problem=problem,
    )


def _copy_template(draft: Draft, team: bool) -> None:
    for file in sorted(TEMPLATE.rglob("*")):
        if file.is_file() and file.parent != TEMPLATE / workflows.FOLDER:
            path, data = file.relative_to(TEMPLATE).as_posix(), file.read_bytes()
            draft.write(path, data.replace(b'= "personal"', b'= "team"') if team and path == CONFIG_FILE else data)


def _adopt(draft: Draft, team: bool, stores: tuple[str, ...]) -> str | None:
    """Write what the config lacks, and no more. Returns why the audience was chosen."""
    memory = draft.base
    lines, reason = [], None
    if memory.config.audience is None:
        audience, reason = ("team", "as asked") if team else _audience(memory)
        lines.append(f'audience = "{audience}"  # "team" keeps private notes out; "personal" allows them')
    elif team and memory.config.audience != "team":
        raise MemlintError(f'{CONFIG_FILE} says that this repository is personal. Set `audience = "team"` there.')
    if unknown := [root for root in stores if root not in {store.root for store in memory.stores}]:
        if memory.config.stores:
            raise MemlintError(f"{CONFIG_FILE} already lists stores. Add {unknown[0]!r} to `stores` there.")
        lines.append(f"stores = {json.dumps([root or '.' for root in unknown], ensure_ascii=False)}")
    if lines:
        if draft.read(CONFIG_FILE) is None:
            draft.write(CONFIG_FILE, b"")
        draft.edit(CONFIG_FILE, [Edit(0, 0, "\n".join([*lines, ""]))])
    if not memory.stores and not stores and draft.read(_FIRST_INDEX) is None and not _is_taken(memory):
        draft.write(_FIRST_INDEX, (TEMPLATE / _FIRST_INDEX).read_bytes().partition(b"\n- ")[0].rstrip() + b"\n")
    return reason


def _is_taken(memory: Memory) -> bool:
    """Whether `memory/` is a folder of code."""
    return holds_code(path for path in memory.snapshot.files if path.startswith("memory/"))


def is_for_a_team(memory: Memory) -> bool:
    """By its config or, without one, as `init` would judge it."""
    return (memory.config.audience or _audience(memory)[0]) == "team"


def _audience(memory: Memory) -> tuple[str, str]:
    repository = memory.workspace.repository
    if holds_code(memory.snapshot.files):
        return "team", "it holds code"
    if repository and repository.head and len(repository.run("shortlog", "--summary", "HEAD", "--").splitlines()) > 1:
        return "team", "it has several authors"
    return "personal", "it has one author and no code"


def _first_commit(repository: Repository, paths: list[str]) -> str | None:
    try:
        # Forced, since a global ignore file often lists CLAUDE.md or .claude/.
        repository.run("add", "--force", "--", *git.literal(paths))
        repository.run("commit", "--quiet", "--message", "Start memory from the memlint template")
    except GitError as error:
        return "git doesn't know your name and email" if "user.email" in str(error) else str(error)
    return None
