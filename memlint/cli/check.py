"""`memlint check`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from memlint.cli.common import NO_MEMORY, echo, format_option, show, with_workspace
from memlint.errors import MemlintError
from memlint.lint.check import check_all, check_change, check_staged, require_git
from memlint.lint.findings import Finding, Report
from memlint.memory.memory import Memory
from memlint.memory.workspace import Workspace
from memlint.render import terminal
from memlint.render.findings import finding_data, report_data, report_text


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--staged", is_flag=True, help="List only what the staged changes introduce.")
@click.option(
    "--since", "since_ref", metavar="REF", help="List only what was introduced since the merge base with REF."
)
@click.option("--fix", is_flag=True, help="Apply the safe fixes to the work tree. Nothing is staged.")
@click.option("--unsafe", is_flag=True, help="With --fix or --diff: also the fixes that guess.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@format_option("github", "sarif")
@with_workspace
def check(
    workspace: Workspace,
    paths: tuple[str, ...],
    staged: bool,
    since_ref: str | None,
    fix: bool,
    unsafe: bool,
    diff: bool,
    strict: bool,
    output: str,
) -> None:
    """Find what is wrong with memory, or with a change to it.

    \b
    Examples:
      memlint check                        everything, in the work tree
      memlint check --fix memory/a.md      mend one note
      memlint check --since origin/main    what this branch brings
    """
    if staged and since_ref is not None:
        raise click.UsageError("--staged and --since can't be used together.")
    selected = [workspace.relative(path) for path in paths]
    base = require_git(workspace, "--since").merge_base(since_ref) if since_ref is not None else None

    def examine(memory: Memory) -> Report:
        return check_change(workspace, memory.snapshot, [base], selected) if base else check_all(memory, selected)

    def current() -> Report:
        if staged:
            return check_staged(workspace, selected)
        if base:
            return check_change(workspace, workspace.snapshot(), [base], selected)
        return check_all(workspace.memory(), selected)

    if missing := next((path for path in selected if not os.path.lexists(workspace.root / path) and not staged), None):
        raise MemlintError(f"{missing} doesn't exist.")
    extra: dict[str, Any] = {}
    if fix or diff:
        fixed, patch = _fix(workspace, _in_work_tree(current()) if staged else examine, unsafe, save=not diff)
        extra = {"diff": click.unstyle(terminal.diff(patch))} if diff else {"fixed": list(map(finding_data, fixed))}
        if output == "text":
            echo((terminal.diff(patch) or "Nothing to fix.\n") if diff else _fixed_text(fixed, staged))
    report = current()
    if report.old is None and not report.files:
        advice = "That is not memory. `--store DIR` names a folder of notes." if paths else NO_MEMORY
        report = report._replace(notices=(*report.notices, advice))
    _print(report, output, strict, extra)
    sys.exit(int(report.fails(strict)))


def _in_work_tree(staged: Report) -> Callable[[Memory], Report]:
    """Find the staged findings again in the work tree, where the fixes go."""
    paths = sorted({finding.path for finding in staged.findings})

    def examine(memory: Memory) -> Report:
        head = require_git(memory.workspace, "--staged").head
        return check_change(memory.workspace, memory.snapshot, [head] if head else [], paths) if paths else staged

    return examine


def _fix(
    workspace: Workspace, examine: Callable[[Memory], Report], unsafe: bool, save: bool
) -> tuple[list[Finding], str]:
    from memlint.lint.fixes import apply_fixes
    from memlint.memory.draft import drafting

    with drafting(workspace, preview=not save) as draft:
        fixed = apply_fixes(draft, examine, unsafe)
        if save:
            draft.save()
        return fixed, "" if save else draft.diff()


def _fixed_text(fixed: list[Finding], staged: bool) -> str:
    lines = [f"Fixed {f.path}:{f.location.line} [{f.rule}]: {f.fix.description}" for f in fixed if f.fix]
    if lines and staged:
        lines.append("The fixes are in the work tree. What is staged keeps its findings until you `git add` them.")
    return "\n".join([*map(terminal.safe, lines or ["Nothing to fix."]), ""])


def _print(report: Report, output: str, strict: bool, extra: dict[str, Any]) -> None:
    if output == "github":
        from memlint.render.github import workflow_commands

        echo(workflow_commands(report))
    elif output == "sarif":
        from memlint.render.sarif import sarif

        show("json", str, lambda: sarif(report))
    else:
        show(output, lambda: report_text(report, strict), lambda: report_data(report) | extra)
