"""A project's scope in the personal store, and the note of its remote by which another machine finds it."""

from memlint.files import read_file, replace_file
from memlint.git.commits import commit_files
from memlint.memory.draft import Draft
from memlint.memory.index_file import EMPTY_INDEX
from memlint.memory.view import View
from memlint.storage.layer import Layer
from memlint.storage.layout import HOST_INDEX
from memlint.storage.personal_scope import REMOTES, noted_remote_file, remote_file
from memlint.storage.project import Project
from memlint.write.apply import apply
from memlint.write.gate import Gate


def start_scope(project: Project) -> None:
    """Give the scope an index, and note the project's remote there in place of the one that it had."""
    layer, former, (path, text) = _scope_of(project), _former_remote(project), _present_remote(project)
    if not (layer.scope and layer.repository):
        return
    folder, files = layer.root / layer.base, dict[str, bytes | None]()
    if not folder.is_dir():
        files[f"memory/{HOST_INDEX}"] = EMPTY_INDEX
    if path and not (folder / path).exists():
        files[path] = text.encode()
    if path and former not in ("", path) and (folder / former).exists():  # or the next copy of a template would match
        files[former] = None

    def write(draft: Draft) -> None:
        for name, data in files.items():
            draft.write(layer.base + name, data)

    if files:
        written = apply(View(Project(layer)), "setup", write, Gate.NONE).files
        commit_files(layer.repository, written, f"Add the project {layer.scope}", force=True)
    if project.checkout.repository:
        replace_file(noted_remote_file(project.checkout), path.encode())


def scope_has_another_remote(project: Project) -> bool:
    """Return whether its remote has changed, and its scope is by now for yet another: both began from one template."""
    layer, former, (path, _) = _scope_of(project), _former_remote(project), _present_remote(project)
    noted = {f"{REMOTES}/{file.name}" for file in (layer.root / layer.base / REMOTES).glob("*.txt")}
    return bool(former and path and former != path and path not in noted and noted - {former})


def _scope_of(project: Project) -> Layer:
    return project.main if project.main.root == project.personal_root else project.personal


def _former_remote(project: Project) -> str:
    return (read_file(noted_remote_file(project.checkout)) or b"").decode()


def _present_remote(project: Project) -> tuple[str, str]:
    repository = project.checkout.repository
    return remote_file(remote) if repository and (remote := repository.main_remote()) else ("", "")
