"""An always-loaded file holds situational detail, or a note only repeats what code or git records.

A runbook in `CLAUDE.md` is paid for in every session and needed in few. A file tree or a list of commits is out of
date at the next commit, and the agent can get the true one.

Bad, `memory/layout.md`:

    src/
    ├── api.py
    ├── billing.py
    ├── models.py
    ├── tasks.py
    └── views.py

Good, `memory/layout.md`:

    Only `src/billing.py` may talk to the payment provider.

Fix: move the section to a note, and leave a line that says when to read it. Keep only what git can't tell.
"""

import re
from collections.abc import Iterator

from memlint.hosts import HOST
from memlint.notes.claims.trees import BRANCH
from memlint.notes.document import Document
from memlint.notes.text import quoted
from memlint.rules.base import Context, Fault, Rule, Severity
from memlint.storage.layout import Role
from memlint.storage.tables import File

_SITUATIONAL = (
    r"(?i)troubleshoot|runbook|how to|step.by.step|walkthrough|tutorial|incident|post.?mortem|change ?log|history|"
    r"release (?:process|notes)|known issues|debugging|migrat|recent (?:changes|work)|current status|roadmap|\bfaq\b"
)
_LONG_SECTION = 15
_RECORDED = {
    "file tree": rf"(?m)^[ │|┃]*(?:{BRANCH})",
    "list of commits": r"(?m)^[-* ]*`?(?=[a-f]*\d)[0-9a-f]{7,40}`?:? ",
}
_MIN_RECORDED_LINES = 5
_RECORDED_SHARE = 0.6


def check(file: File, context: Context) -> Iterator[Fault]:
    return _situational(file.document) if file.place.role == Role.INSTRUCTIONS else _recorded(file.document)


def _situational(document: Document) -> Iterator[Fault]:
    if "/" in document.path.removeprefix(HOST.files.folder):  # a nested file loads only for its own folder
        return
    headings = document.markdown.find("heading")
    for heading, end in zip(headings, [*(heading.start for heading in headings[1:]), len(document.text)], strict=False):
        lines = len(document.text[heading.end : end].strip().split("\n"))
        if lines >= _LONG_SECTION and re.search(_SITUATIONAL, heading.text):
            message = f"{quoted(heading.text)} takes {lines} lines in every session, and is needed in few."
            advice = "Move it to a note, and leave a line that says when to read it."
            yield Fault(document.path, (heading.start, heading.end), message, advice, heading.text)


def _recorded(document: Document) -> Iterator[Fault]:
    body = document.body
    if body.count("\n") < _MIN_RECORDED_LINES:
        return
    lines = sum(1 for line in body.split("\n") if line.strip(" `"))
    for what, pattern in _RECORDED.items() if lines >= _MIN_RECORDED_LINES else ():
        if len(re.findall(pattern, body)) >= max(_MIN_RECORDED_LINES, _RECORDED_SHARE * lines):
            message = f"The note is mostly a {what}, which git has and keeps up to date."
            yield Fault(document.path, None, message, "Keep only what git can't tell.", what)


RULE = Rule(
    "misplaced-content", Severity.INFO, __doc__, check_note=check, roles=frozenset({Role.INSTRUCTIONS, Role.NOTE})
)
