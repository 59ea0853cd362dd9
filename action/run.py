"""The GitHub action: annotations, a job summary, SARIF and a comment. action.yml sets its environment."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from checkout import base_of, deepen
from comment import PullRequest

import memlint
from memlint.audit.review import Review
from memlint.curation.decisions import MOST
from memlint.errors import MemlintError
from memlint.git.repository import discover
from memlint.render.findings import report_text
from memlint.render.github import escape_data, workflow_commands
from memlint.render.markdown import printout
from memlint.render.output import Output, formatted
from memlint.render.plan import plan_text
from memlint.render.review import review_markdown
from memlint.render.sarif import sarif
from memlint.rules.base import RANKS
from memlint.storage.config_file import ConfigError
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

_SUMMARY_BYTES = 1_000_000  # a step may write 1 MiB
_SARIF_RESULTS = 25_000


def main() -> int:
    command, strict = os.environ["INPUT_COMMAND"], _switch("strict")
    if command not in ("review", "curate"):
        raise MemlintError(f"`command` must be review or curate, not {command!r}.")
    if (repository := discover()) is None:
        raise MemlintError("there is no git checkout here. Run actions/checkout first.")
    deepen(repository)
    project = Project.here(ProjectOptions(reader="others", parallel=True))
    if command == "curate":
        plan = formatted(memlint.curate(project=project), partial(plan_text, limit=MOST))
        _summarise(printout("Memory gardening", plan, _SUMMARY_BYTES))
        return 0

    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if base := os.environ["INPUT_BASE"] or base_of(repository, event):
        found = memlint.review(base, "HEAD", project=project)
        report = found.report
        _summarise(formatted(found, partial(review_markdown, limit=_SUMMARY_BYTES)))
        if "pull_request" in event and _switch("comment"):
            _comment(found, event)
    else:
        report = memlint.check(project=project)
        _summarise(printout("Memory check", formatted(report, partial(report_text, strict=strict)), _SUMMARY_BYTES))
    Output("github").emit(report, github=workflow_commands)
    _write_sarif(project)
    return int(report.fails(strict))


def _comment(found: Review, event: dict[str, Any]) -> None:
    where = os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"], event["pull_request"]["number"]
    try:
        PullRequest(*where, os.environ["INPUT_TOKEN"]).comment(
            formatted(found, review_markdown), only_update=found.is_empty
        )
    except (OSError, ValueError) as error:
        needs = "A comment needs `pull-requests: write`, which a fork's token never has."
        _say("notice", f"No comment was written ({error}): see the job summary. {needs}")


def _write_sarif(project: Project) -> None:
    """Write every finding, old ones too, or code scanning would take those for fixed."""
    try:
        report = memlint.check(project=project)
    except ConfigError as error:  # it must not block a change that touches no memory
        _say("warning", f"No SARIF was written: {error}")
        return
    gravest = sorted(report.findings, key=lambda finding: -RANKS[finding.severity])[:_SARIF_RESULTS]
    if len(gravest) < len(report.findings):
        _say("notice", f"The SARIF file has the gravest {len(gravest):,} findings, since GitHub refuses more.")
    _output("sarif-file", ".sarif", formatted(report._replace(findings=gravest), sarif, as_data=True))


def _summarise(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)
    _output("review-file", ".md", markdown)


def _output(name: str, suffix: str, text: str) -> None:
    folder = os.environ["RUNNER_TEMP"]
    with tempfile.NamedTemporaryFile(prefix="memlint-", suffix=suffix, dir=folder, delete=False) as file:
        file.write(text.encode())
    _append("GITHUB_OUTPUT", f"{name}={file.name}")


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(f"{text}\n")


def _say(level: str, text: str) -> None:
    Output().emit(text, text=lambda text: f"::{level}::{escape_data(text)}")


def _switch(name: str) -> bool:
    value = os.environ[f"INPUT_{name.upper()}"].lower()
    if value not in ("true", "false"):
        raise MemlintError(f"`{name}` must be true or false, not {value!r}.")
    return value == "true"


if __name__ == "__main__":
    try:
        sys.exit(main())
    except MemlintError as failure:
        _say("error", f"memlint: {failure}")
        sys.exit(failure.exit_code)
