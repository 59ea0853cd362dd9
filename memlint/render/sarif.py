"""Findings as SARIF 2.1.0, for code scanning."""

import os
import re
from typing import Any
from urllib.parse import quote

from memlint import __version__
from memlint.lint.findings import Finding, Location, Report
from memlint.render.rules import summary
from memlint.rules.registry import RULES

_LEVELS = {"error": "error", "warning": "warning", "info": "note", "off": "none"}


def sarif(report: Report) -> dict[str, Any]:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": summary(rule)},
            "help": {"text": rule.doc, "markdown": rule.doc},
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        }
        for rule in RULES.values()
    ]
    notices = [{"level": "note", "message": _message(notice)} for notice in report.notices]
    run = {
        "tool": {"driver": {"name": "memlint", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, report.findings)),
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.message} {finding.advice}"),
        "locations": [_location(finding.location)],
        "relatedLocations": [{"id": number, **_location(other)} for number, other in enumerate(finding.related, 1)],
    }


def _message(text: str) -> dict[str, str]:
    """Return text as a message, in which square brackets would make links and braces placeholders."""
    return {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _location(location: Location) -> dict[str, Any]:
    region = {"startLine": location.line}
    if location.length:
        region |= {"startColumn": location.column, "endColumn": location.column + location.length}
    artifact = {"uri": quote(os.fsencode(location.path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
