"""A report as compiler-style text, and as data."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, zip_longest
from typing import Any

from memlint.lint.findings import Finding, Fixed, Location, Report
from memlint.notes.text import SPELT_OUT, join_first, plural
from memlint.render.terminal import bold, coloured, diff_text, dim, width
from memlint.rules.base import Severity

_WINDOW = 110  # characters of a long line that are shown
_MAX_NAMED = 5
_LEVELS = (Severity.ERROR, Severity.WARNING, Severity.INFO)
_IN_FULL = 6  # findings that fit a screen with their excerpts
_ERROR_LINES, _WARNING_LINES, _EXAMPLES = 20, 12, 3


def report_text(report: Report, strict: bool = False, everything: bool = False) -> str:
    """Return the findings in about a screen: the more there are, the less room each gets."""
    findings = report.findings
    if everything or len(findings) <= _IN_FULL:
        lines, hint = list(_in_full(findings)), []
    else:
        lines = list(_digest(findings))
        command = "`memlint check --all`" if report.old is None else "`check --all`, with `--staged` or `--since`,"
        hint = [dim(f"{command} shows each finding in full.")]
    waived = [f"{coloured(label, Severity.WARNING)} {text}" for label, text in waivers(report)]
    if lines and lines[-1]:
        lines.append("")
    return "\n".join([*waived, *[""] * bool(waived), *lines, *report.notices, *_summary(report, strict), *hint])


def waivers(report: Report) -> Iterator[tuple[str, str]]:
    """Yield a label and a line for each way in which a branch goes unjudged."""
    yield from (("Loosens", how) for how in report.loosened)
    yield from (("Silences", f"{each.path}:{each.line}: {each.rule}") for each in report.silenced)


def _in_full(findings: list[Finding]) -> Iterator[str]:
    advised = set()
    for finding in findings:
        # A hundred stale notes need their advice only once.
        advice = (finding.rule, finding.advice)
        yield from finding_lines(finding, brief=advice in advised and not (finding.location.length or finding.fix))
        advised.add(advice)


def _digest(findings: list[Finding]) -> Iterator[str]:
    errors, warnings, infos = ([f for f in findings if f.severity == level] for level in _LEVELS)
    if len(errors) <= _IN_FULL:
        yield from _in_full(errors)
    else:
        yield from _by_rule(errors, _ERROR_LINES)
    yield from _by_rule(warnings, _WARNING_LINES, most=_EXAMPLES)
    if counts := Counter(finding.rule for finding in infos).most_common():
        yield f"{coloured('info', Severity.INFO)}: " + ", ".join(f"{count:,} {rule}" for rule, count in counts)


def _by_rule(findings: list[Finding], room: int, most: int | None = None) -> Iterator[str]:
    """Yield each rule with its count, and as many examples as there is room for. The rarest come first."""
    groups = sorted(_grouped(findings, lambda finding: finding.rule), key=len)
    for number, group in enumerate(groups):
        files = _grouped(group, lambda finding: finding.path)
        spread = [finding for turn in zip_longest(*files) for finding in turn if finding]  # one of each file first
        shown = spread[: max(1, min(most or room, room // (len(groups) - number)))]
        room -= len(shown)
        such = ", such as" if len(shown) < len(group) else ""
        yield f"{_label(group[0])} {len(group):,} in {plural(len(files), 'file')}{such}:"
        for finding in sorted(shown, key=lambda finding: finding.location):
            yield f"  {bold(_place(finding.location))}: {finding.message}"
        advice = {finding.advice for finding in shown}
        yield dim(f"  fix: {advice.pop()}" if len(advice) == 1 else f"  fix: see `memlint rule {group[0].rule}`")
        yield ""


def _grouped(findings: list[Finding], key: Callable[[Finding], str]) -> list[list[Finding]]:
    return [list(group) for _, group in groupby(sorted(findings, key=key), key)]


def _label(finding: Finding) -> str:
    return coloured(f"{finding.severity}[{finding.rule}]", finding.severity)


def _place(location: Location) -> str:
    return f"{location.path}:{location.line}:{location.column}"


def finding_lines(finding: Finding, brief: bool = False) -> Iterator[str]:
    yield f"{bold(_place(finding.location))}: {_label(finding)} {finding.message}"
    if brief or finding.severity == Severity.INFO:
        return
    yield from _excerpt(finding.location, finding.severity)
    for other in finding.related:
        if other.length:
            yield dim(f"      see {other.path}:{other.line}")
            yield from _excerpt(other, finding.severity)
    if fix := finding.fix:
        yield f"      fix: {fix.description} {dim('(--fix)' if fix.safe else '(--fix --unsafe)')}"
    else:
        yield f"      fix: {finding.advice}"
    yield ""


def report_data(report: Report) -> dict[str, Any]:
    data: dict[str, Any] = {"files": report.files, "findings": list(map(finding_data, report.findings))}
    if report.old is not None:
        data |= {"old": report.old, "loosened": report.loosened, "silenced": report.silenced}
    return data | {"notices": report.notices}


def finding_data(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.location.line,
        "column": finding.location.column,
        "message": finding.message,
        "advice": finding.advice,
        "related": [{"path": other.path, "line": other.line} for other in finding.related],
        "fix": finding.fix and {"safe": finding.fix.safe, "description": finding.fix.description},
    }


def fixed_text(fixed: Fixed, staged: bool) -> str:
    if fixed.diff is not None:
        return diff_text(fixed.diff) or "Nothing to fix.\n"
    lines = [f"Fixed {f.path}:{f.location.line} [{f.rule}]: {f.fix.description}" for f in fixed.findings if f.fix]
    if lines and staged:
        lines.append("The fixes are in the work tree. What is staged keeps its findings until you `git add` them.")
    if fixed.skipped:
        lines.append(f"Left {join_first(list(fixed.skipped))} to you: an automatic fix would bring a new error there.")
    return "\n".join([*(lines or ["Nothing to fix."]), ""])


def fixed_data(fixed: Fixed) -> dict[str, Any]:
    if fixed.diff is not None:
        return {"diff": "".join(fixed.diff.values())}
    return {"fixed": list(map(finding_data, fixed.findings))}


def tally(severities: Iterable[str] | Mapping[str, int]) -> str:
    counts = Counter(severities)
    parts = [plural(counts[severity], severity) for severity in (Severity.ERROR, Severity.WARNING) if counts[severity]]
    return ", ".join([*parts, *([f"{counts[Severity.INFO]:,} info"] if counts[Severity.INFO] else [])])


def _excerpt(location: Location, severity: str) -> Iterator[str]:
    if not location.length:
        return
    # Columns count a hidden character as one, however it is spelt out.
    source, start = re.findall(f"{SPELT_OUT}|.", location.source.replace("\t", " ")), location.column - 1
    left = max(0, min(start - _WINDOW // 3, len(source) - _WINDOW))
    right = left + _WINDOW
    before = ("…" if left else "") + "".join(source[left:start])
    marked = "".join(source[start : min(start + location.length, right)])
    after = "".join(source[start + location.length : right]) + ("…" if len(source) > right else "")
    yield f"{dim(f'{location.line:>5} |')} {before}{marked}{after}"
    yield f"{dim('      |')} {' ' * width(before)}{coloured('^' * max(1, width(marked)), severity)}"


def _summary(report: Report, strict: bool) -> Iterator[str]:
    findings = report.findings
    found = tally(finding.severity for finding in findings)
    if report.old is None:
        checked = plural(report.files, "file")
        yield bold(f"Found {found} in {checked}.") if findings else f"Checked {checked}: no findings."
    else:
        count = "At least " * report.may_have_more_old + plural(report.old, "old finding")
        old = f" {count} not shown: `memlint check` has them." if report.old else ""
        if findings:
            yield bold(f"memlint: this change brings {found}.") + old
        elif report.blocking:
            yield f"memlint: no new findings.{old}"
    if fixable := [finding for finding in findings if finding.fix and finding.fix.safe]:
        paths = list(dict.fromkeys(finding.path for finding in fixable))
        named = paths if report.old is not None and len(paths) <= _MAX_NAMED else []
        command = shlex.join(["memlint", "check", "--fix", *(f"./{p}" if p.startswith("-") else p for p in named)])
        then = " Then stage the result." if report.old is not None else ""
        yield f"`{command}` mends {'them all' if len(fixable) == len(findings) > 1 else len(fixable)}.{then}"
    if report.fails(strict) and report.old is not None:
        yield "`memlint rule NAME` explains a rule, and `<!-- memlint: ignore NAME -->` silences one place."
