"""Claude Code's hook events and replies. Fields come and go between its versions, so none is required."""

import json
import os
from pathlib import Path
from typing import Any

from memlint.hosts.claude.names import EDITING_TOOLS, OWN_TAGS, SHELLS
from memlint.hosts.events import HostEvent, Moment, Reply, ToolCall, without_injected

_MOMENTS = {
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


def parse_event(data: bytes) -> HostEvent | None:
    payload = json.loads(data)
    name = payload["hook_event_name"]
    if name not in _MOMENTS or payload.get("is_interrupt"):
        return None
    folder, prompt = Path(_text(payload, "cwd") or os.getcwd()), _text(payload, "prompt")
    return HostEvent(
        moment=_MOMENTS[name],
        name=name,
        session=_text(payload, "session_id"),
        agent=_text(payload, "agent_id"),
        folder=folder,
        launch_folder=Path(os.environ.get("CLAUDE_PROJECT_DIR") or folder),
        transcript=Path(_text(payload, "transcript_path")),
        cause=_text(payload, "source", "reason"),
        prompt="" if prompt.startswith("<task-notification>") else prompt,
        tool=_tool_call(payload, folder, has_failed=name == "PostToolUseFailure"),
        may_go_on=not payload.get("stop_hook_active") and _text(payload, "permission_mode") != "plan",
        is_scripted=os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"),
        is_from_plugin="CLAUDE_PLUGIN_ROOT" in os.environ,
    )


def format_reply(event: HostEvent, reply: Reply) -> str:
    answer: dict[str, object] = {"systemMessage": reply.notice} if reply.notice else {}
    if reply.refusal and event.moment == Moment.STOP:
        answer |= {"decision": "block", "reason": reply.refusal}
    elif reply.refusal:
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reply.refusal}
        answer["hookSpecificOutput"] = {"hookEventName": event.name, **denial}
    elif reply.context:
        answer["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": reply.context}
    return json.dumps(answer)


def _tool_call(payload: dict[str, Any], folder: Path, has_failed: bool) -> ToolCall:
    name, given = _text(payload, "tool_name"), payload.get("tool_input") or {}
    file = _text(given, "file_path", "notebook_path")
    return ToolCall(
        name=name,
        file=(folder / file).resolve() if file else None,
        subject=without_injected(
            _text(given, "command", "file_path", "pattern", "url", "query", "description"), OWN_TAGS
        ),
        is_edit=name in EDITING_TOOLS,
        is_command=name in SHELLS and not given.get("run_in_background"),
        error=without_injected(_text(payload, "error"), OWN_TAGS) if has_failed else None,
        seconds=duration / 1000 if isinstance(duration := payload.get("duration_ms"), int | float) else None,
        id=_text(payload, "tool_use_id"),
        is_shell=name in SHELLS,
        new_text="\n".join(map(_new_lines, given.get("edits") or [given])) if name in EDITING_TOOLS else "",
    )


def _new_lines(edit: dict[str, Any]) -> str:
    """Return what an edit writes, without the lines that it repeats to find its place."""
    old = set(_text(edit, "old_string").split("\n"))
    return "\n".join(line for line in _text(edit, "new_string", "content", "new_source").split("\n") if line not in old)


def _text(fields: dict[str, Any], *names: str) -> str:
    """Return the first of these fields that holds text."""
    return next((fields[name] for name in names if isinstance(fields.get(name), str)), "")
