"""Finding what is wrong with memory, and mending it."""

import os
from collections.abc import Sequence
from pathlib import Path

from memlint.api.calls import AnyProject, disclose, opened, several
from memlint.lint.change import check_staged
from memlint.lint.findings import Fixed, Report
from memlint.memory.view import View
from memlint.storage.config_file import ConfigError


def check(
    paths: Sequence[str | Path] = (),
    *,
    staged: bool = False,
    since: str | None = None,
    owner: str | None = None,
    project: AnyProject = None,
) -> Report:
    """Return the findings in all of memory, or in `paths`.

    With `staged`, return only what the staged changes introduce; with `since`, only what was introduced since the
    merge base with that revision. `report.fails()` says whether a commit would be refused. `owner` keeps to the
    files of one person or team.
    """
    paths = several(paths)
    if staged and "PRE_COMMIT" in os.environ and "GIT_INDEX_FILE" not in os.environ:
        # `pre-commit run --all-files` or `--from-ref`: no commit is being made, and nothing need be staged.
        staged, since = False, os.environ.get("PRE_COMMIT_FROM_REF")
    with opened(project, unlinked=staged or since is not None) as view:
        if staged:
            report = check_staged(view, [view.layer.relative(path) for path in paths])
            return disclose(view, _owned(view, report, owner))
        from memlint.lint.check import check_layers, existing_paths

        if since is not None:
            from memlint.lint.branch import check_branch

            fork, named = view.layer.require_git("--since").merge_base(since), existing_paths(view.layer, paths)
            report = check_branch(view, view.layer.snapshot(), since, fork, named, [] if paths else view.elsewhere)
        else:
            from memlint.setup.gate_gaps import coverage_notices

            if view.is_public and view.main.config.missing_base:  # a job must not pass by half a policy
                raise ConfigError(view.main.config.missing_base)
            report = check_layers(view, paths)
            report = report if paths else report._replace(notices=(*coverage_notices(view), *report.notices))
        return disclose(view, _owned(view, report, owner))


def _owned(view: View, report: Report, owner: str | None) -> Report:
    if owner is None:
        return report
    from memlint.memory.owners import owned_by

    own = owned_by(view, owner, {finding.path for finding in report.findings})
    return report._replace(findings=[finding for finding in report.findings if finding.path in own])


def fix(
    paths: Sequence[str | Path] = (),
    *,
    staged: bool = False,
    since: str | None = None,
    owner: str | None = None,
    unsafe: bool = False,
    preview: bool = False,
    project: AnyProject = None,
) -> Fixed:
    """Mend what `check` would find, in the work tree. `unsafe` adds the fixes that guess."""
    from memlint.lint.check import existing_paths
    from memlint.write.fixing import fix_change, fix_layers

    paths = several(paths)
    with opened(project, unlinked=staged or since is not None) as view:
        if owner is not None:
            owned = check(paths, staged=staged, since=since, owner=owner, project=view).findings
            paths = sorted({view.layer.root / finding.path for finding in owned})
            if not paths:
                return disclose(view, Fixed([], {} if preview else None, ()))
        if staged:
            head = view.layer.require_git("--staged").head
            faulty = sorted(
                {found.path for found in check_staged(view, list(map(view.layer.relative, paths))).findings}
            )
            done = fix_change(view, [head] if head else [], faulty or None, unsafe, preview)
        elif since is not None:
            base = view.layer.require_git("--since").merge_base(since)
            done = fix_change(view, [base], existing_paths(view.layer, paths), unsafe, preview)
        else:
            done = fix_layers(view, paths, unsafe, preview)
        return disclose(view, Fixed(done.value, done.diff() if preview else None, done.skipped))
