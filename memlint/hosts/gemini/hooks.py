"""Gemini CLI's hook events."""

import re

from memlint.hosts.events import ALL_PAGES, START_WORDS, Hooks, HostEvent, Json, Moment, without_injected
from memlint.hosts.gemini import Gemini
from memlint.hosts.payloads import object_at, text_at, usual_event

MOMENTS = {
    "SessionStart": Moment.SESSION_START,
    "BeforeAgent": Moment.PROMPT,
    "BeforeTool": Moment.BEFORE_TOOL,
    "AfterTool": Moment.AFTER_TOOL,
    "AfterAgent": Moment.STOP,
    "SessionEnd": Moment.SESSION_END,
}
# Its PreCompress event comes before every request. This reply follows a real summary, and then the turns that stay.
AFTER_A_SUMMARY = "Got it. Thanks for the additional context!"
_SHELL_RESULT = (
    r"(?s)(?:<untrusted_context>\n)?(?:Output: )?(.*?)(?:\nExit Code: (-?\d+))?(?:\nSignal: \w+)?"
    r"(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?(?:\n</untrusted_context>)?"
)


class GeminiHooks(Hooks):
    tags_context = hides_compaction = True

    def parse_event(self, payload: Json, name: str) -> HostEvent | None:
        if (moment := MOMENTS.get(payload["hook_event_name"])) is None:
            return None
        host, response = Gemini(), object_at(payload, "tool_response")
        error = text_at(object_at(response, "error"), "message") if response.get("error") else None
        if error is None and payload.get("tool_name") in host.shells:
            output, status = shell_result(text_at(response, "llmContent"))
            error = output if status else None
        event = usual_event(host, payload, moment, error, "GEMINI_PROJECT_DIR")
        return event._replace(
            prompt=without_injected(event.prompt, host.own_tags).strip(),
            cause="startup" if event.cause == "resume" else event.cause,  # it drops what hooks said before
            # Context is lost with a tool that could not run, but not with a command that ran and failed.
            tool=event.tool._replace(is_command=event.tool.is_command and not response.get("error")),
        )

    def room(self, event: HostEvent) -> int:
        could_not_run = event.tool.error is not None and not event.tool.is_command
        return 0 if event.moment == Moment.BEFORE_TOOL or could_not_run else ALL_PAGES

    def shows_compaction(self, rows: bytes) -> bool:
        _, reply, kept = rows.rpartition(f'"text":"{AFTER_A_SUMMARY}"'.encode())
        return bool(reply) and START_WORDS.encode() not in kept

    def _refusal(self, event: HostEvent, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}


def shell_result(text: str) -> tuple[str, int]:
    """Return a command's output and its exit status."""
    parts = re.fullmatch(_SHELL_RESULT, text)
    assert parts is not None  # each of them is optional
    return parts[1], int(parts[2] or 0)


HOOKS = GeminiHooks()
