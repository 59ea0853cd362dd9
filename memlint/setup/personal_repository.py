"""The repository that `setup` makes the personal store: a new one, an adopted one, or the one at a remote."""

import shutil
from pathlib import Path

from memlint.errors import MemlintError
from memlint.git import repository as git
from memlint.git.commits import commit_files
from memlint.git.remote import check_out_trunk
from memlint.git.repository import without_credentials
from memlint.git.timed import TimedGit
from memlint.memory.audience import is_for_a_team
from memlint.memory.draft import Draft
from memlint.memory.freshness import age_stamp
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.notes.header_edits import with_fields
from memlint.setup.copy_notes import copy_index, copy_notes
from memlint.setup.init import initialise, is_empty
from memlint.storage.history import IMPORT_SUBJECT
from memlint.storage.layer import ProjectOptions
from memlint.storage.layout import scope_prefix
from memlint.storage.personal_scope import address_of
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate


def require_usable(root: Path, remote: str | None) -> None:
    """Raise MemlintError unless a folder is new, or a repository that holds one person's memory."""
    if is_empty(root):
        return
    memory = View(Project.here(ProjectOptions(root))).main
    repository, advice = memory.layer.repository, "Name another folder: `memlint setup DIR`."
    if repository is None or repository.root != root:
        raise MemlintError(f"{root} holds files, and is not a repository. Run `memlint init` there. Or: {advice}")
    if is_for_a_team(memory):
        raise MemlintError(f"{root} is a team's repository, and what your agents remember is yours. {advice}")
    if remote and (present := repository.main_remote()) and address_of(present) != address_of(remote):
        raise MemlintError(
            f"{root} has another remote, {without_credentials(present)}. Leave out --remote. Or: {advice}"
        )


def prepare_repository(root: Path, remote: str | None, unattended: bool) -> str | None:
    """Make or fetch the repository, and gate it. Return why a new one has no first commit."""
    if remote and is_empty(root) and not (root / ".git").exists():
        _clone(root, remote, unattended)
    problem = initialise(ProjectOptions(root)).commit_problem
    repository = git.discover(root)
    if remote and repository and not repository.remotes():
        repository.add_origin(remote)
    return problem


def _clone(root: Path, remote: str, unattended: bool) -> None:
    """Leave nothing behind if the remote is out of reach or not the user's own memory."""
    was_there = root.exists()
    repository = git.create(root)
    try:
        repository.add_origin(remote)
        check_out_trunk(TimedGit(repository, unattended, None))
        if is_for_a_team(View(Project.here(ProjectOptions(root))).main):
            raise MemlintError(f"{without_credentials(remote)} holds code or a team's memory. Name one of your own.")
    except MemlintError:
        shutil.rmtree(root)
        if was_there:
            root.mkdir()
        raise
    root.chmod(0o700)


def carry_over(earlier: Path, root: Path, new_scopes: dict[str, str]) -> int:
    """Copy the notes of the personal store that a repository replaces, and count them. The originals stay."""
    old, count = View(Project.here(ProjectOptions(earlier))).main, 0

    def copy(draft: Draft) -> None:
        nonlocal count
        for store in old.stores:
            within_scope = store.root.removeprefix(scope_prefix(store.scope))
            folder = scope_prefix(new_scopes.get(store.scope or "", store.scope)) + within_scope
            new = store._replace(
                root=folder, index_path=store.index_path and folder + store.index_path[len(store.root) :]
            )
            paths = [path for path in old.notes if old.places[path].store == store and path != store.index_path]
            names = copy_notes(draft, new, {path.removeprefix(store.prefix): _aged(old, path) for path in paths})
            if store.index_path in old.notes:
                copy_index(draft, new, old.document(store.index_path).body, names, ())
            count += len(names)

    view = View(Project.here(ProjectOptions(root)))
    if (files := apply(view, "setup", copy, Gate.NONE).files) and view.layer.repository:
        commit_files(view.layer.repository, files, f"{IMPORT_SUBJECT} the earlier personal store held")
    return count


def _aged(memory: Memory, path: str) -> bytes:
    document = memory.document(path)
    is_stampable = document.header.fields and not document.header.problems
    return with_fields(document, age_stamp(memory, path) if is_stampable else {})
