"""After a tool: a write to memory is checked at once, and anything else is a line in the activity log."""

from __future__ import annotations

from memlint.agent.hooks.context import as_context
from memlint.agent.hooks.event import EDITING_TOOLS, Event, Json
from memlint.agent.hooks.session import EDITED, FAILED, PASSED, SAVED
from memlint.hosts.turns import redacted
from memlint.recall.archive.activity import log_activity
from memlint.storage.layout import is_markdown

_SHELLS = ("Bash", "PowerShell")
_COMMAND_LENGTH = 300
_ERROR_LENGTH = 160
_ERROR_READ = 20_000


def record(event: Event) -> Json | None:
    tool, failed = event.text("tool_name"), event.name == "PostToolUseFailure"
    if event.payload.get("is_interrupt"):
        return None
    subject = event.project_file or event.argument("command", "file_path", "pattern", "url", "query", "description")
    error = _last_words(event.text("error")) if failed else ""
    if tool in EDITING_TOOLS and event.file and not failed:
        if is_markdown(event.file.name):
            from memlint.agent.hooks.written import check_written

            if (feedback := check_written(event, event.file)) is not None:
                return as_context(event, feedback)
        if event.project_file:
            event.session.record(EDITED, event.project_file)
    elif tool in _SHELLS and not event.payload["tool_input"].get("run_in_background"):
        command = " ".join(redacted(subject, _COMMAND_LENGTH).split())
        is_log = "memlint add" in subject and "--type session" in subject.replace("=", " ")
        event.session.record(FAILED if failed else SAVED if is_log else PASSED, command, error)
    # A search would otherwise find itself.
    if "memlint" not in tool and not subject.startswith("memlint "):
        outcome = f"{tool} failed: {subject} -> {error}" if failed else f"{tool}: {subject}"
        log_activity(event.workspace, event.session.id, outcome)
    return None


def _last_words(error: str) -> str:
    """A command says what went wrong at the end of its output."""
    return redacted(redacted(error, _ERROR_READ).rpartition("\n")[2], _ERROR_LENGTH)
