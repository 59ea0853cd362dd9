"""`check --staged`, the commit gate. Most commits touch only code, and then no rule is even imported."""

from collections.abc import Sequence

from memlint.git.snapshot import index_snapshot, staged_changes
from memlint.lint.findings import UNTOUCHED, Report
from memlint.memory.view import View
from memlint.storage.layout import is_markdown


def check_staged(view: View, paths: Sequence[str] = ()) -> Report:
    """Return what the commit being made introduces."""
    repository = view.layer.require_git("--staged")
    staged = staged_changes(repository, repository.head)
    if not any(is_markdown(c.path) or c.path.endswith((".toml", ".json")) or c.source or not c.new for c in staged):
        return UNTOUCHED  # code that is added or edited can break nothing
    from memlint.lint.check import check_change

    parents = [repository.head, *repository.merge_heads()] if repository.head else []
    return check_change(view, index_snapshot(repository, staged), parents, paths)
