"""The GitHub action: annotations, a job summary, SARIF and a comment. action.yml sets its environment."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from checkout import base_of, deepen
from comment import PullRequest

from memlint.audit.privacy import Discretion
from memlint.audit.review import Review, review
from memlint.errors import MemlintError
from memlint.lint.check import check_all
from memlint.lint.findings import Report
from memlint.memory.workspace import Workspace
from memlint.notes.secrets import mask
from memlint.render.data import to_json
from memlint.render.findings import report_text
from memlint.render.github import escape_data, workflow_commands
from memlint.render.markdown import printout
from memlint.render.review import review_markdown
from memlint.render.sarif import sarif
from memlint.storage.config import ConfigError

_SUMMARY_BYTES = 1_000_000  # a step may write 1 MiB


def main() -> int:
    command, strict = os.environ["INPUT_COMMAND"], _switch("strict")
    if command not in ("review", "curate"):
        raise MemlintError(f"`command` must be review or curate, not {command!r}.")
    workspace = Workspace.here()
    if (repository := workspace.repository) is None:
        raise MemlintError("there is no git checkout here. Run actions/checkout first.")
    deepen(repository)
    if command == "curate":
        return _curate()

    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if base := os.environ["INPUT_BASE"] or base_of(repository, event):
        found = review(workspace, base, "HEAD", for_others=True)
        report = found.report
        _summarise(review_markdown(found, _SUMMARY_BYTES))
        if "pull_request" in event and _switch("comment"):
            _comment(found, event)
    else:
        report = _check(workspace)
        _summarise(printout("Memory check", report_text(report, strict), _SUMMARY_BYTES))
    print(workflow_commands(report))
    _write_sarif(workspace)
    return int(report.fails(strict))


def _check(workspace: Workspace) -> Report:
    memory = workspace.memory()
    return Discretion(memory, is_needed=True).report(check_all(memory))


def _curate() -> int:
    command = (sys.executable, "-P", "-m", "memlint", "curate")
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
    if done.returncode > 1:
        raise MemlintError(done.stderr.removeprefix("memlint: "))
    _summarise(printout("Memory gardening", done.stdout, _SUMMARY_BYTES))
    return 0


def _comment(found: Review, event: dict[str, Any]) -> None:
    where = os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"], event["pull_request"]["number"]
    try:
        PullRequest(*where, os.environ["INPUT_TOKEN"]).comment(review_markdown(found), only_update=found.is_empty)
    except (OSError, ValueError) as error:
        needs = "A comment needs `pull-requests: write`, which a fork's token never has."
        _say("notice", f"No comment was written ({error}): see the job summary. {needs}")


def _write_sarif(workspace: Workspace) -> None:
    """With old findings too, or code scanning would take them for fixed."""
    try:
        _output("sarif-file", ".sarif", to_json(sarif(_check(workspace))))
    except ConfigError as error:  # it must not block a change that touches no memory
        _say("warning", f"No SARIF was written: {error}")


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
        print(text, file=file)


def _say(level: str, text: str) -> None:
    print(f"::{level}::{escape_data(mask(text))}")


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
