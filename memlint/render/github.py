"""Findings as GitHub Actions annotations."""

from memlint.lint.findings import Finding, Report
from memlint.notes.text import on_one_line
from memlint.render.findings import tally, waivers

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_MOST_OF_A_LEVEL = 10  # in one step


def workflow_commands(report: Report) -> str:
    """Return as many annotations as GitHub shows, since it drops the rest without a word. Those go in the log."""
    waived = "\n".join(map(" ".join, waivers(report)))
    lines = [f"::warning title=memlint waivers::{escape_data(waived)}"] if waived else []
    lines += [f"::notice::{escape_data(notice)}" for notice in report.notices]
    rest: list[Finding] = []
    for severity in _LEVELS:
        own = [finding for finding in report.findings if finding.severity == severity]
        taken = {"info": len(report.notices), "warning": bool(waived)}.get(severity, 0)
        room = max(0, _MOST_OF_A_LEVEL - taken)
        lines += map(_annotation, own[:room])
        rest += own[room:]
    if rest:
        lines += [f"::group::{len(rest):,} more, for which GitHub has no room", *map(_logged, rest), "::endgroup::"]
    return "\n".join([*lines, f"memlint: {tally(f.severity for f in report.findings) or 'no findings'}."])


def _logged(finding: Finding) -> str:
    line = f"{finding.severity}[{finding.rule}] {finding.path}:{finding.location.line}: {finding.message}"
    return on_one_line(line).replace("##[", "## [")  # the runner takes that for a command anywhere in a line


def _annotation(finding: Finding) -> str:
    path, line, column, length, _ = finding.location
    place = f"file={_property(path)},line={line}" + (f",col={column},endColumn={column + length}" if length else "")
    text = escape_data(f"{finding.message}\n{finding.advice}")
    return f"::{_LEVELS[finding.severity]} {place},title=memlint {finding.rule}::{text}"


def escape_data(text: str) -> str:
    """Return text escaped as the runner expects, so that a note can't start a workflow command of its own."""
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    # The runner needs a path as it is, and has an escape of its own for a line end.
    return escape_data(text.replace(on_one_line("\n"), "\n")).replace(":", "%3A").replace(",", "%2C")
