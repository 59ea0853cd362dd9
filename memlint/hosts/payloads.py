"""Reading what hosts send to a hook. Fields come and go between their versions, so none is required."""

import os
import re
from pathlib import Path

from memlint.hosts.events import HostEvent, Json, Moment, ToolCall, without_injected
from memlint.hosts.traits import Traits

# The names that several hosts have for their events.
USUAL_MOMENTS = {
    "SessionStart": Moment.SESSION_START,
    "SubagentStart": Moment.SUBAGENT_START,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.BEFORE_TOOL,
    "PostToolUse": Moment.AFTER_TOOL,
    "PostToolUseFailure": Moment.AFTER_TOOL,
    "PreCompact": Moment.BEFORE_COMPACTION,
    "Stop": Moment.STOP,
    "SessionEnd": Moment.SESSION_END,
}
_PATHS = ("file_path", "notebook_path", "filePath", "path")
_PATCHED_FILE = r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)"


def usual_event(host: Traits, payload: Json, moment: Moment, error: str | None, launch_variable: str = "") -> HostEvent:
    """Return an event whose fields have the usual names. `error` is the output of a tool that failed."""
    folder = Path(text_at(payload, "cwd") or os.getcwd())
    return HostEvent(
        moment=moment,
        name=text_at(payload, "hook_event_name"),
        session=text_at(payload, "session_id"),
        agent=text_at(payload, "agent_id"),
        folder=folder,
        launch_folder=Path(os.environ.get(launch_variable) or folder),
        transcript=Path(text_at(payload, "transcript_path")),
        cause=text_at(payload, "source", "reason"),
        prompt=text_at(payload, "prompt"),
        tool=_tool_call(host, payload, folder, error),
        may_go_on=not payload.get("stop_hook_active") and text_at(payload, "permission_mode") != "plan",
    )


def text_at(fields: Json, *names: str) -> str:
    """Return the first of these fields that holds text."""
    return next((fields[name] for name in names if isinstance(fields.get(name), str)), "")


def object_at(fields: Json, *names: str) -> Json:
    """Return the first of these fields that holds an object."""
    return next((fields[name] for name in names if isinstance(fields.get(name), dict)), {})


def objects_in(value: object) -> list[Json]:
    """Return the objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _tool_call(host: Traits, payload: Json, folder: Path, error: str | None) -> ToolCall:
    name = text_at(payload, "tool_name")
    given = object_at(payload, "tool_input") or {"input": text_at(payload, "tool_input")}
    is_edit, is_shell = name in host.editing_tools, name in host.shells
    patch = text_at(given, "command", "patchText", "input") if is_edit else ""
    patched = re.findall(_PATCHED_FILE, patch) if patch else []
    paths = patched or ([text_at(given, *_PATHS)] if is_edit or name in host.reading_tools else [])
    subject = " ".join(paths) or text_at(given, "command", "pattern", *_PATHS, "url", "query", "description")
    is_in_background = any(map(given.get, ("run_in_background", "is_background"))) or given.get("mode") == "async"
    return ToolCall(
        name=name,
        files=tuple((folder / path).resolve() for path in dict.fromkeys(paths) if path),
        subject=without_injected(subject, host.own_tags),
        is_edit=is_edit,
        is_shell=is_shell,
        is_command=is_shell and not is_in_background,
        folder=folder / text_at(given, "workdir", "dir_path"),
        new_text=_added_lines(patch) if patched else _new_text(given) if is_edit else "",
        error=error and without_injected(error, host.own_tags),
        seconds=duration / 1000 if isinstance(duration := payload.get("duration_ms"), int | float) else None,
        id=text_at(payload, "tool_use_id"),
    )


def _added_lines(patch: str) -> str:
    return "\n".join(line[1:] for line in patch.split("\n") if line.startswith("+"))


def _new_text(given: Json) -> str:
    """Return what an edit writes, without the lines that it repeats to find its place."""
    lines: list[str] = []
    for edit in objects_in(given.get("edits")) or [given]:
        old = set(text_at(edit, "old_string", "oldString", "old_str").split("\n"))
        new = text_at(edit, "new_string", "newString", "new_str", "content", "file_text", "new_source")
        lines += (line for line in new.split("\n") if line not in old)
    return "\n".join(lines)
