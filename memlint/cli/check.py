"""`memlint check`."""

import sys
from functools import partial
from typing import Any

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.lint.findings import Report
from memlint.render.findings import fixed_data, fixed_text, report_data, report_text
from memlint.render.github import workflow_commands
from memlint.render.gitlab import code_quality
from memlint.render.output import Output
from memlint.storage.layer import ProjectOptions


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--staged", is_flag=True, help="List only what the staged changes introduce.")
@click.option(
    "--since", "since_ref", metavar="REF", help="List only what was introduced since the merge base with REF."
)
@click.option("--owner", metavar="NAME", help="List only this person's or team's: by CODEOWNERS, else by authorship.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes to the work tree. Nothing is staged.")
@click.option("--unsafe", is_flag=True, help="With --fix or --diff: also the fixes that guess.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--all", "everything", is_flag=True, help="Show each finding in full, however many there are.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@format_option("github", "gitlab", "sarif")
@with_project
def check(
    project: ProjectOptions,
    paths: tuple[str, ...],
    staged: bool,
    since_ref: str | None,
    owner: str | None,
    fix: bool,
    unsafe: bool,
    diff: bool,
    everything: bool,
    strict: bool,
    output: Output,
) -> None:
    """Find what is wrong with memory, or with a change to it.

    \b
    Examples:
      memlint check                        all memory, in the work tree
      memlint check --fix memory/a.md      mend one note
      memlint check --since origin/main    what this branch brings
    """
    if staged and since_ref is not None:
        raise click.UsageError("--staged and --since can't be used together.")
    extra: dict[str, Any] = {}
    if fix or diff:
        fixed = memlint.fix(
            paths, staged=staged, since=since_ref, owner=owner, unsafe=unsafe, preview=diff, project=project
        )
        extra = fixed_data(fixed)
        if output.format == "text":
            output.emit(fixed, text=partial(fixed_text, staged=staged))
    report = memlint.check(paths, staged=staged, since=since_ref, owner=owner, project=project)
    output.emit(
        report,
        text=partial(report_text, strict=strict, everything=everything),
        json=lambda report: report_data(report) | extra,
        github=workflow_commands,
        gitlab=code_quality,
        sarif=_sarif,
    )
    sys.exit(int(report.fails(strict)))


def _sarif(report: Report) -> object:
    from memlint.render.sarif import sarif  # it imports every rule

    return sarif(report)
