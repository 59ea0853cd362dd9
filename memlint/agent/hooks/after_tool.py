"""After a tool: a failure gets its fix, a write to memory is checked, and a change to code is held against claims."""

import re
from pathlib import Path

from memlint.agent.hooks.event import Event
from memlint.files import within
from memlint.git.log import uncommitted_paths
from memlint.hosts.events import Reply
from memlint.hosts.pieces import OWN_COMMAND
from memlint.hosts.turns import redacted
from memlint.recall.archive.activity import log_activity
from memlint.recall.journal import EDITED, FAILED, PASSED, SAVED
from memlint.storage.layout import is_markdown
from memlint.storage.watching import stamp_of

_COMMAND_LENGTH = 300
_ERROR_LENGTH = 160
_ERROR_READ = 20_000
_MOST_CHECKED = 20  # of the notes that one command wrote. The commit checks all


def record(event: Event) -> Reply | None:
    tool = event.sent.tool
    subject, error = " ".join(event.project_files) or tool.subject, _last_words(tool.error or "")
    findings, edited = list[str](), list[str]()
    if tool.is_edit and tool.error is None:
        for file in tool.files:
            if (feedback := _check_if_memory(event, file)) is not None:
                findings.append(feedback)
            elif path := within(file, event.project.checkout.root):
                event.session.record(EDITED, path)
                edited.append(path)
        if tool.files and len(findings) == len(tool.files):
            return Reply(context="\n\n".join(filter(None, findings)))
    elif tool.is_command:
        command = " ".join(redacted(subject, _COMMAND_LENGTH).split())
        is_log = "memlint add" in subject and "--type session" in subject.replace("=", " ")
        event.session.record(FAILED if tool.error is not None else SAVED if is_log else PASSED, command, error)
    # A search would otherwise find itself.
    if "memlint" not in tool.name and not (subject.startswith("memlint ") or re.search(OWN_COMMAND, subject)):
        outcome = f"{tool.name}: {subject}" if tool.error is None else f"{tool.name} failed: {subject} -> {error}"
        log_activity(event.project, event.session.id, outcome, event.host)
    return Reply(context="\n\n".join(filter(None, [*findings, *_feedback(event, edited)])))


def _check_if_memory(event: Event, file: Path) -> str | None:
    if not is_markdown(file.name):
        return None
    from memlint.agent.hooks.written import check_written

    return check_written(event, file)


def _feedback(event: Event, edited: list[str]) -> list[str]:
    tool, said = event.sent.tool, list[str]()
    if tool.is_shell and tool.error is not None:
        from memlint.agent.hooks.reminders import action_of, remind

        with event.optional():
            said.append(remind(event, action_of(event)).context)
    if shown := event.session.take_deferred_checks():
        from memlint.agent.hooks.corrections import notes_among, of_notes

        said.append(
            of_notes(event, "The code contradicts these lines of the notes just recalled:", notes_among(event, shown))
        )
    if tool.is_command and event.written:
        said += (_check_if_memory(event, file) or "" for file in event.written[:_MOST_CHECKED])
        said += ["That command wrote more notes than were checked. Run `memlint check`."] * bool(
            event.written[_MOST_CHECKED:]
        )
    if edited or (tool.is_command and _has_changed_code(event)):
        from memlint.agent.hooks.corrections import after_a_change

        said.append(after_a_change(event, edited))
    return said


def _has_changed_code(event: Event) -> bool:
    """Return whether tracked code differs from HEAD, and in a way that this session has not seen."""
    repository = event.project.checkout.repository
    paths = [path for path in uncommitted_paths(repository) if not is_markdown(path)] if repository else []
    stamp = stamp_of(f"{event.project.checkout.root}/{path}" for path in paths)
    return bool(paths) and event.session.claim(f"code {stamp} {' '.join(paths)}")


def _last_words(error: str) -> str:
    """Return the end of a command's output, which is where it says what went wrong."""
    return redacted(redacted(error[-_ERROR_READ:], _ERROR_READ).rpartition("\n")[2], _ERROR_LENGTH)
