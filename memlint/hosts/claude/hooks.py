"""Claude Code's hook events."""

import os

from memlint.hosts.claude import ClaudeCode
from memlint.hosts.events import ONE_PAGE, Hooks, HostEvent, Json
from memlint.hosts.payloads import USUAL_MOMENTS, text_at, usual_event


class ClaudeHooks(Hooks):
    def parse_event(self, payload: Json, name: str) -> HostEvent | None:
        name = payload["hook_event_name"]
        if name not in USUAL_MOMENTS or payload.get("is_interrupt"):
            return None
        error = text_at(payload, "error") if name == "PostToolUseFailure" else None
        event = usual_event(ClaudeCode(), payload, USUAL_MOMENTS[name], error, "CLAUDE_PROJECT_DIR")
        return event._replace(
            prompt="" if event.prompt.startswith("<task-notification>") else event.prompt,
            is_scripted=os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"),
            is_from_plugin="CLAUDE_PLUGIN_ROOT" in os.environ,
        )

    def room(self, event: HostEvent) -> int:
        return ONE_PAGE  # with one unit more, the model gets the first 2,000 and a file's path


HOOKS = ClaudeHooks()
