"""Findings as a GitLab Code Quality report."""

import re
from collections import Counter
from typing import Any

from memlint.lint.findings import Report
from memlint.storage.cache import digest

_SEVERITIES = {"error": "critical", "warning": "minor", "info": "info"}


def code_quality(report: Report) -> list[dict[str, Any]]:
    issues, seen = [], Counter[str]()
    for finding in report.findings:
        # GitLab shows one issue for each fingerprint, and calls one new if the target lacks it. So no line is in it.
        identity = ascii((finding.rule, finding.path, re.sub(r"\d+", "", finding.message)))
        seen[identity] += 1
        issues.append(
            {
                "description": f"{finding.message} {finding.advice}",
                "check_name": finding.rule,
                "fingerprint": digest(f"{identity} {seen[identity]}"),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": finding.path, "lines": {"begin": finding.location.line}},
            }
        )
    return issues
