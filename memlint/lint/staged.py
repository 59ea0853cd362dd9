"""`check --staged`, the commit gate. Most commits touch only code, and then no rule is even imported."""

from collections.abc import Sequence
from contextlib import suppress

from memlint.git.snapshot import index_snapshot, staged_changes
from memlint.lint.findings import UNTOUCHED, Report
from memlint.memory.ignored import ignored_store_notices
from memlint.memory.memory import Memory
from memlint.memory.view import View
from memlint.storage.config_file import ConfigError
from memlint.storage.layout import holds_code, may_be_in_store


def check_staged(view: View, paths: Sequence[str] = ()) -> Report:
    """Return what the commit being made introduces."""
    repository = view.layer.require_git("--staged")
    staged = staged_changes(repository, repository.head)
    # Any other file may be memory: as a note, as config, or as an import.
    is_code = all(holds_code([change.path]) and not change.frees_path for change in staged)
    if is_code and not may_be_in_store(repository.root, [change.path for change in staged]):
        return UNTOUCHED  # code that is added or edited can break nothing
    from memlint.lint.check import check_change

    parents = [repository.head, *repository.merge_heads()] if repository.head else []
    report = check_change(view, snapshot := index_snapshot(repository, staged), parents, paths)
    if any(change.path.endswith(".gitignore") for change in staged):
        with suppress(ConfigError):
            report = report._replace(notices=(*report.notices, *ignored_store_notices(Memory(view.layer, snapshot))))
    return report
