"""The repository that `setup` makes the personal store: a new one, an adopted one, or the one at a remote."""

from pathlib import Path

from memlint.errors import MemlintError
from memlint.files import put_block
from memlint.git.commits import commit_files
from memlint.git.remote import cloned
from memlint.git.repository import without_credentials
from memlint.git.timed import TimedGit
from memlint.memory.audience import is_for_a_team
from memlint.memory.view import View
from memlint.resources import TEMPLATE
from memlint.setup.init import FIRST_COMMIT, initialise, is_empty
from memlint.share.outcome import SyncResult
from memlint.share.sync import sync_repository
from memlint.storage.layer import ProjectOptions
from memlint.storage.personal_scope import address_of
from memlint.storage.project import Project

_NEVER_IGNORED = "!memory/\n!projects/\n!*.md\n"  # whatever the user's global ignore file says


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


def prepare_repository(root: Path, remote: str | None) -> str | None:
    """Make or fetch the repository, and gate it. Return why a new one has no first commit."""
    if remote and is_empty(root) and not (root / ".git").exists():
        _clone(root, remote)
    done = initialise(ProjectOptions(root))
    repository, problem = Project.here(ProjectOptions(root)).main.require_git("setup"), done.commit_problem
    put_block(repository.exclude_file, _NEVER_IGNORED)
    if repository.head is None and not done.is_new:  # the first commit failed last time
        template = (file.relative_to(TEMPLATE).as_posix() for file in TEMPLATE.rglob("*"))
        problem = commit_files(repository, [path for path in template if (root / path).is_file()], FIRST_COMMIT)
    if remote and not repository.remotes():
        repository.add_origin(remote)
    return problem


def _clone(root: Path, remote: str) -> None:
    """Fetch a remote into an empty folder, which stays empty unless that gives the user's own memory."""
    with cloned(remote, root):
        if is_for_a_team(View(Project.here(ProjectOptions(root))).main):
            raise MemlintError(f"{without_credentials(remote)} holds code or a team's memory. Name one of your own.")
    root.chmod(0o700)


def sync_personal(options: ProjectOptions, seconds: float | None = None) -> SyncResult:
    """Sync the repository at `options`. With a time limit, nobody is there for git to ask."""
    view = View(Project.here(options))
    return sync_repository(view, TimedGit(view.layer.require_git("sync"), seconds is not None, seconds))
