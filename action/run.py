"""The GitHub action: annotations, a job summary, SARIF and a comment. action.yml sets its environment."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from api import Api, ApiError
from checkout import base_of, deepen
from comment import PullRequest

import memlint
from memlint.audit.review import Review
from memlint.curation.decisions import MOST
from memlint.curation.items import Item
from memlint.errors import MemlintError, explain
from memlint.git.repository import discover
from memlint.render.findings import report_text
from memlint.render.github import escape_data, workflow_commands
from memlint.render.markdown import code, printout
from memlint.render.output import Output, formatted
from memlint.render.plan import plans_by_owner
from memlint.render.review import review_markdown
from memlint.render.sarif import sarif
from memlint.rules.base import RANKS
from memlint.setup.shared_layers import add_shared
from memlint.share.proposal import BRANCHES
from memlint.storage.config_file import ConfigError
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

_SUMMARY_BYTES = 1_000_000  # a step may write 1 MiB
_SARIF_RESULTS = 25_000
_HOW_TO_REJECT = "\n\nTo reject this for good, close it and delete its branch."


def main() -> int:
    command, strict = os.environ["INPUT_COMMAND"], _switch("strict")
    if command not in ("review", "curate"):
        raise MemlintError(f"`command` must be review or curate, not {command!r}.")
    if (repository := discover()) is None:
        raise MemlintError("there is no git checkout here. Run actions/checkout first.")
    deepen(repository)
    options = ProjectOptions(reader="others", parallel=True)
    for url in os.environ.get("INPUT_SHARED", "").split():
        add_shared(Project.here(options), url, None)
    project = Project.here(options)
    if command == "curate":
        _summarise(formatted(memlint.curate(by_owner=True, project=project), _gardening))
        return 0

    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if base := os.environ["INPUT_BASE"] or base_of(repository, event):
        found = memlint.review(base, "HEAD", project=project)
        report = found.report
        summary = formatted(found, partial(review_markdown, limit=_SUMMARY_BYTES, everything=True))
    else:
        found, report = None, memlint.check(project=project)
        summary = printout("Memory check", formatted(report, partial(report_text, strict=strict)), _SUMMARY_BYTES)
    _summarise(summary)
    Output("github").emit(report, github=workflow_commands)
    _write_sarif(project)
    if found and "pull_request" in event and _switch("comment"):  # last, since it may fail the job
        _comment(found, event["pull_request"])
    return int(report.fails(strict))


def _gardening(items: list[Item]) -> str:
    plans = plans_by_owner(items, MOST)
    parts = (printout(code(owner), plan, _SUMMARY_BYTES // len(plans) - 200, level=3) for owner, plan in plans)
    return "\n\n".join(["## Memory gardening", *(parts if plans else ["Nothing to curate."])])


def _comment(found: Review, request: dict[str, Any]) -> None:
    api, repository = Api(os.environ["GITHUB_API_URL"], os.environ["INPUT_TOKEN"]), os.environ["GITHUB_REPOSITORY"]
    is_a_proposal = request["head"].get("ref", "").startswith(BRANCHES)
    markdown = formatted(found, review_markdown) + _HOW_TO_REJECT * is_a_proposal
    try:
        PullRequest(api, repository, request["number"]).comment(markdown, found.is_empty)
    except ApiError as error:
        if error.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            raise MemlintError(f"no comment was written: {error}") from None
        if not _cannot_have_a_comment(request, repository):
            advice = "Give the job `pull-requests: write`, or set `comment: false`."
            raise MemlintError(f"no comment was written: {error} {advice}") from None
        reason = "The token of a fork or of Dependabot never has `pull-requests: write`, and a locked one takes none."
        _say("notice", f"This pull request gets no comment, so see the job summary. {reason}")


def _cannot_have_a_comment(request: dict[str, Any], repository: str) -> bool:
    source = request["head"].get("repo") or {}  # none, once a fork is deleted
    is_from_a_fork = source.get("full_name", "").lower() != repository.lower()
    return is_from_a_fork or os.environ.get("GITHUB_ACTOR") == "dependabot[bot]" or bool(request.get("locked"))


def _write_sarif(project: Project) -> None:
    """Write every finding, old ones too, or code scanning would take those for fixed."""
    try:
        report = memlint.check(project=project)
    except ConfigError as error:  # it must not block a change that touches no memory
        if _switch("upload-sarif"):
            raise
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
    value = os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "false").lower()
    if value not in ("true", "false"):
        raise MemlintError(f"`{name}` must be true or false, not {value!r}.")
    return value == "true"


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception as failure:  # 1 is for findings alone
        _say("error", f"memlint: {explain(failure)}")
        sys.exit(MemlintError.exit_code)
