"""A project's scope in the personal store, and the note of its remote by which another machine finds it."""

from memlint.git.commits import commit_files
from memlint.storage.layer import Layer
from memlint.storage.layout import HOST_INDEX
from memlint.storage.personal_scope import remote_file
from memlint.storage.project import Project


def start_scope(project: Project) -> None:
    """Write what the scope lacks, which is usually nothing. A remote may be added or renamed at any time."""
    layer = project.main if project.main.root == project.personal_root else project.personal
    repository = project.checkout.repository
    if not (layer.scope and layer.repository and project.user_settings.memory):
        return
    files = {}
    if not (layer.root / layer.base).is_dir():
        files[f"{layer.base}memory/{HOST_INDEX}"] = "# Memory\n"
    if repository and (remote := repository.main_remote()):
        path, text = remote_file(remote)
        files[layer.base + path] = text
    if new := {path: text for path, text in files.items() if not (layer.root / path).exists()}:
        _write(layer, new)
        commit_files(layer.repository, list(new), f"Add the project {layer.scope}", force=True)


def _write(layer: Layer, files: dict[str, str]) -> None:
    from memlint.memory.draft import Draft
    from memlint.memory.view import View
    from memlint.write.apply import apply
    from memlint.write.gate import Gate

    def write(draft: Draft) -> None:
        for path, text in files.items():
            draft.write(path, text.encode())

    apply(View(Project(layer)), "setup", write, Gate.NONE)
