"""Copying an earlier personal store into the repository that takes its place. The originals stay."""

from pathlib import Path
from typing import NamedTuple

from memlint.git.commits import commit_files
from memlint.memory.draft import Draft
from memlint.memory.freshness import age_stamp
from memlint.memory.memory import Memory
from memlint.memory.template import is_template_page
from memlint.memory.view import View
from memlint.notes.header_edits import with_fields
from memlint.notes.secrets import find_secrets, searchable
from memlint.setup.copy_notes import copy_index, copy_notes, has_fields
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.history import IMPORT_SUBJECT
from memlint.storage.layer import ProjectOptions
from memlint.storage.layout import is_markdown, scope_of, scope_prefix
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate, safety_problem

_OWN_TO_EACH = (CONFIG_FILE, ".gitignore", ".gitattributes")


class CarriedOver(NamedTuple):
    files: int
    left: dict[str, str]  # by path in the earlier store, and why
    commit_problem: str | None


def carry_over(earlier: Path, root: Path, new_scopes: dict[str, str]) -> CarriedOver:
    """`new_scopes` names the scopes that have another name in `root`."""
    old, view = View(Project.here(ProjectOptions(earlier))).main, View(Project.here(ProjectOptions(root)))
    paths = [path for path in old.snapshot.files if path not in (*_OWN_TO_EACH, *old.snapshot.symlinks)]
    files = {path: data for path, data in zip(paths, old.snapshot.read_many(paths), strict=True) if data}
    left = {path: why for path, data in files.items() if (why := _objection(path, data))}
    files = {path: data for path, data in files.items() if path not in left and not _is_template(old, path)}

    def moved(path: str) -> str:
        scope = scope_of(path)
        return scope_prefix(new_scopes.get(scope or "", scope)) + path.removeprefix(scope_prefix(scope))

    def copy(draft: Draft) -> None:
        rest = dict(files)
        for store in old.stores:
            new = store._replace(root=moved(store.prefix)[:-1], index_path=store.index_path and moved(store.index_path))
            index = rest.pop(store.index_path or "", None)
            notes = [path for path in rest if path in old.notes and old.places[path].store == store]
            names = copy_notes(draft, new, {path.removeprefix(store.prefix): _aged(old, path) for path in notes})
            if index and store.index_path:
                copy_index(draft, new, old.document(store.index_path).body, names, ())
            rest = {path: data for path, data in rest.items() if path not in notes}
        for path, data in rest.items():
            if draft.read(moved(path)) in (None, data) or _is_template(draft.base, moved(path)):
                draft.write(moved(path), data)
            else:
                left[path] = "Its name is taken."

    written, repository = apply(view, "setup", copy, Gate.NONE).files, view.layer.require_git("setup")
    problem = commit_files(repository, written, f"{IMPORT_SUBJECT} the earlier store held") if written else None
    return CarriedOver(len(written), left, problem)


def _objection(path: str, data: bytes) -> str | None:
    if is_markdown(path):
        return safety_problem(path, data)
    return "It seems to hold a credential." if any(find_secrets(searchable(data))) else None


def _is_template(memory: Memory, path: str) -> bool:
    return path in memory.notes and is_template_page(memory, path)


def _aged(memory: Memory, path: str) -> bytes:
    document = memory.document(path)
    return with_fields(document, age_stamp(memory, path) if has_fields(document.data) else {})
