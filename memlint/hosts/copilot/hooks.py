"""Copilot CLI's hook events. It also runs the default host's hooks, in that host's words, but reads only its own."""

import json
import re
from contextlib import suppress
from pathlib import Path

from memlint.files import read_from
from memlint.hosts.copilot import Copilot
from memlint.hosts.events import ALL_PAGES, ONE_PAGE, Hooks, HostEvent, Json, Moment, Reply
from memlint.hosts.payloads import USUAL_MOMENTS, object_at, text_at, usual_event

MOMENTS = {
    "sessionStart": Moment.SESSION_START,
    "userPromptSubmitted": Moment.PROMPT,
    "preToolUse": Moment.BEFORE_TOOL,
    "postToolUse": Moment.AFTER_TOOL,
    "postToolUseFailure": Moment.AFTER_TOOL,
    "preCompact": Moment.BEFORE_COMPACTION,
    "agentStop": Moment.STOP,
    "sessionEnd": Moment.SESSION_END,
}
_USUAL_FIELDS = {"sessionId": "session_id", "toolName": "tool_name", "toolArgs": "tool_input"}
_READERS_OF_OUTPUT = ("read_bash", "read_powershell")  # of a command in the background
_EXIT = r"\n?<[^<>\n]*exit code (-?\d+)>\s*\Z"


class CopilotHooks(Hooks):
    hides_compaction = True

    def parse_event(self, payload: Json, name: str) -> HostEvent | None:
        borrowed = text_at(payload, "hook_event_name")
        if (moment := MOMENTS.get(name) or USUAL_MOMENTS.get(borrowed)) is None:
            return None
        host, usual = Copilot(), {_USUAL_FIELDS.get(key, key): value for key, value in payload.items()}
        with suppress(ValueError):  # some versions send the arguments as text
            usual["tool_input"] = json.loads(text_at(usual, "tool_input"))
        result = object_at(payload, "toolResult", "tool_result")
        output, status = shell_result(text_at(result, "textResultForLlm", "text_result_for_llm"))
        has_failed = status and usual.get("tool_name") in (*host.shells, *_READERS_OF_OUTPUT)
        error = text_at(payload, "error") if "error" in payload else output if has_failed else None
        event = usual_event(host, usual, moment, error, "COPILOT_PROJECT_DIR")
        return event._replace(
            moment=Moment.SUBAGENT_START if moment == Moment.PROMPT and payload.get("agentId") else moment,
            tool=event.tool._replace(is_shell=True) if has_failed else event.tool,
            name=name or borrowed,
            transcript=host.home / "session-state" / event.session / "events.jsonl",
            cause="startup" if event.cause == "resume" else event.cause,  # it drops what the hook said before
            is_borrowed=not name,
        )

    def format_reply(self, event: HostEvent, reply: Reply) -> str:
        if reply.refusal and event.moment != Moment.STOP:
            return json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reply.refusal})
        return json.dumps(
            self._refusal(event, reply.refusal) if reply.refusal else {"additionalContext": reply.context}
        )

    def room(self, event: HostEvent) -> int:
        return ONE_PAGE if event.moment == Moment.AFTER_TOOL else ALL_PAGES  # it cuts at 10,240, without a word

    def shows_compaction(self, rows: bytes) -> bool:
        return b'"type":"session.compaction_complete","data":{"success":true' in rows

    def has_caught_up(self, transcript: Path) -> bool:
        # It writes a tenth of a second late, and logs each call of a hook.
        return b'"hooktype":"sessionend"' in read_from(transcript, -4096).rstrip().rpartition(b"\n")[2].lower()


def shell_result(text: str) -> tuple[str, int]:
    """Return a command's output and its exit status."""
    ending = re.search(_EXIT, text)
    return (text[: ending.start()], int(ending[1])) if ending else (text, 0)


HOOKS = CopilotHooks()
