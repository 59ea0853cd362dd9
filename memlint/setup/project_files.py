"""Which of a project's files are this machine's own. A clone may bring any other, and a symlink to anywhere."""

import shlex
from pathlib import Path

from memlint.files import is_in_work_tree
from memlint.storage.project import Project


def why_not_ours(project: Project, file: Path) -> str | None:
    """Return why memlint may not write a file in a project, or None if it may."""
    repository, main = project.checkout.repository, project.main_checkout
    if (problem := why_not_private(project, file)) or not project.is_guest:
        return problem
    # A plain folder may become a repository. Beside a bare one, no worktree's settings serve the others.
    if repository is None or (repository.git_dir != repository.common_dir and repository.common_dir.name != ".git"):
        return f"{main} is no main checkout."
    return f"git would commit {file}." if repository.unignores(file.resolve().relative_to(main).as_posix()) else None


def why_not_private(project: Project, file: Path) -> str | None:
    """Return why a file may have come with a clone or be shared with others, or None."""
    main, repository, real = project.main_checkout, project.checkout.repository, file.resolve()
    if file.is_symlink() or not is_in_work_tree(main, real):
        return f"{file} is a symlink, or behind one that leaves the project. Make it a plain file."
    if repository and repository.is_tracked(path := real.relative_to(main).as_posix()):
        untrack = shlex.join(["git", "rm", "--cached", "--", path])
        return f"{path} is tracked, and would carry this machine's paths to others. Run `{untrack}`, and link again."
    return None
