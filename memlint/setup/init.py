"""`init`: start a memory repository, or adopt the memory that a repository has."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.git import repository as git
from memlint.git.commits import commit_files
from memlint.lint.engine import Linter
from memlint.memory.audience import guess_audience
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.memory.unchecked import likely_store_notices, likely_stores
from memlint.memory.view import View
from memlint.notes.edits import Edit
from memlint.resources import TEMPLATE
from memlint.setup import git_hooks, workflows
from memlint.share import driver
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layer import ProjectOptions
from memlint.storage.layout import HOST_INDEX, holds_code
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate

FIRST_COMMIT = "Start memory from the memlint template"
_CLUTTER = {".git", ".DS_Store", "Thumbs.db"}
_FIRST_INDEX = f"memory/{HOST_INDEX}"


class Initialised(NamedTuple):
    root: Path
    is_new: bool  # made from the template
    made_repository: bool
    written: list[str]
    audience: str | None
    reason: str | None  # for that audience; None if the config already named it
    stores: dict[str, int]  # and the files in each
    notices: list[str]  # of folders that may be stores too
    findings: dict[str, int]  # by severity
    gate: git_hooks.Installed
    ci: workflows.Origin | None  # where the workflows that were written get memlint from
    kept_workflows: list[str]  # those that `--from` found already there
    commit_problem: str | None = None  # why a new repository has no first commit


def initialise(options: ProjectOptions, team: bool = False, source: str | None = None) -> Initialised:
    """Set a folder up. `source` is memlint's own git URL, without which an adopted repository gets no workflows."""
    origin = None if source is None else workflows.parse_origin(source)
    folder = (options.folder or Path.cwd()).resolve()
    here = options._replace(folder=folder, stores=())
    was_empty = is_empty(folder)
    repository = git.discover(folder) if folder.exists() else None
    # An empty folder inside a repository gets one of its own, as it would from `git init`.
    if made_repository := repository is None or (was_empty and repository.root != folder):
        if folder == Path.home().resolve() or folder == folder.parent:
            raise MemlintError(f"won't make {folder} a repository. Name a new folder: `memlint init memory`.")
        repository = git.create(folder)
    assert repository is not None
    is_new = was_empty and repository.head is None
    named = Project.find(options).main if options.stores else Project.here(here).main
    if named.root != repository.root:
        raise MemlintError(f"--store must name a folder inside {repository.root}.")
    origin = origin or (workflows.recorded_origin() if is_new else None)

    def set_up(draft: Draft) -> tuple[str | None, list[str]]:
        reason = _copy_template(draft, team) if is_new else _adopt(draft, team, named.stores)
        return reason, workflows.add(draft, origin) if origin else []

    # It writes no note of the user's, and what is wrong with those must not keep the gate out.
    done = apply(View(Project.here(here)), "init", set_up, Gate.NONE)
    (reason, kept), written = done.value, done.files
    installed = git_hooks.install(repository)
    driver.register(repository)
    # Forced, since a global ignore file often lists an agent's files.
    problem = commit_files(repository, written, FIRST_COMMIT, force=True) if is_new else None

    memory = View(Project.here(here)).main
    sizes = Counter(place.store for place in memory.places.values())
    return Initialised(
        root=repository.root,
        is_new=is_new,
        made_repository=made_repository,
        written=written,
        audience=memory.config.audience,
        reason=reason,
        stores={store.root or ".": sizes[store] for store in memory.stores},
        notices=likely_store_notices(memory),
        findings=Counter(rated.severity for rated in Linter(memory).faults()),
        gate=installed,
        ci=origin if any(path.startswith(workflows.FOLDER) for path in written) else None,
        kept_workflows=kept,
        commit_problem=problem,
    )


def is_empty(folder: Path) -> bool:
    return not folder.exists() or not set(os.listdir(folder)) - _CLUTTER


def _copy_template(draft: Draft, team: bool) -> str:
    """Write a new repository's files, and return why the audience was chosen."""
    for file in sorted(TEMPLATE.rglob("*")):
        if file.is_file() and file.parent != TEMPLATE / workflows.FOLDER:
            path, data = file.relative_to(TEMPLATE).as_posix(), file.read_bytes()
            draft.write(path, data.replace(b'= "personal"', b'= "team"') if team and path == CONFIG_FILE else data)
    return "as asked" if team else "it is new; `--team` starts one for a team"


def _adopt(draft: Draft, team: bool, stores: tuple[str, ...]) -> str | None:
    """Write what the config lacks, and no more. Returns why the audience was chosen."""
    memory = draft.base
    lines, reason = [], None
    if memory.config.audience is None:
        audience, reason = ("team", "as asked") if team else guess_audience(memory)
        lines.append(f'audience = "{audience}"  # "team" keeps private notes out; "personal" allows them')
    elif team and memory.config.audience != "team":
        raise MemlintError(f'{CONFIG_FILE} says that this repository is personal. Set `audience = "team"` there.')
    unknown = [root for root in stores if root not in {store.root for store in memory.stores}]
    if unknown and memory.config.stores:
        raise MemlintError(f"{CONFIG_FILE} already lists stores. Add {unknown[0]!r} to `stores` there.")
    # Once it is named, a store stays one whatever the instructions say, and `sync` carries it.
    if not memory.config.stores and (roots := [*unknown, *memory.signs.stores]):
        lines.append(f"stores = {json.dumps([root or '.' for root in roots], ensure_ascii=False)}")
    if lines:
        if draft.read(CONFIG_FILE) is None:
            draft.write(CONFIG_FILE, b"")
        draft.edit(CONFIG_FILE, [Edit(0, 0, "\n".join([*lines, ""]))])
    if (
        not (memory.stores or stores or likely_stores(memory))
        and draft.read(_FIRST_INDEX) is None
        and not _is_taken(memory)
    ):
        draft.write(_FIRST_INDEX, (TEMPLATE / _FIRST_INDEX).read_bytes().partition(b"\n- ")[0].rstrip() + b"\n")
    return reason


def _is_taken(memory: Memory) -> bool:
    """Return whether `memory/` is a folder of code."""
    return holds_code(path for path in memory.snapshot.files if path.startswith("memory/"))
