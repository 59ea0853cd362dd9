"""Findings as GitHub Actions annotations."""

from memlint.lint.findings import Finding, Report
from memlint.notes.text import on_one_line
from memlint.render.findings import tally

_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def workflow_commands(report: Report) -> str:
    lines = [*map(_annotation, report.findings), *(f"::notice::{escape_data(notice)}" for notice in report.notices)]
    return "\n".join([*lines, f"memlint: {tally(f.severity for f in report.findings) or 'no findings'}."])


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
