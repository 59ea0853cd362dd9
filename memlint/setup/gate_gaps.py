"""The ways in which the gate can stop guarding memory without a word, and the words for each."""

from memlint.memory.unchecked import ignored_store_notices, likely_store_notices
from memlint.memory.view import View
from memlint.setup import git_hooks
from memlint.storage.config_file import CONFIG_FILE


def gate_gaps(view: View) -> list[str]:
    """Return why a commit of some memory would no longer be checked. Usually there is no reason."""
    repository, gaps = view.layer.repository, []
    if repository and git_hooks.was_gated(repository) and not git_hooks.gating_file(repository, "pre-commit"):
        remedy = "memlint link" if view.project.is_linked else "memlint init"
        hook = repository.hooks_folder() / "pre-commit"
        gaps.append(f"Commits are no longer checked: {hook} doesn't run memlint. Run `{remedy}`.")
    return gaps + ignored_store_notices(view.main)


def missing_gate(view: View) -> list[str]:
    """Return a notice if the repository has adopted memlint, and this clone was never gated."""
    checkout = view.project.checkout
    if not (checkout.repository and (checkout.root / CONFIG_FILE).is_file()) or view.project.opt_out_file.exists():
        return []
    has_gate = git_hooks.was_gated(checkout.repository) or git_hooks.gating_file(checkout.repository, "pre-commit")
    return [] if has_gate else ["This clone has no commit gate, so its commits are not checked. Run `memlint init`."]


def coverage_notices(view: View) -> list[str]:
    """Return all that a person who asks should know of what goes unchecked."""
    return gate_gaps(view) + likely_store_notices(view.main)
