"""GitHub Copilot CLI."""

from memlint.hosts.base import Host


class Copilot(Host):
    key, name = "copilot", "Copilot"
    folder, folder_variable = ".copilot", "COPILOT_HOME"
    session_variable = "COPILOT_AGENT_SESSION_ID"
    # Those with capitals are what it calls them in another host's hooks.
    shells = ("bash", "powershell", "Bash")
    editing_tools = ("create", "edit", "apply_patch", "Write", "Edit")
    reading_tools = ("view", "Read")
    own_tags = ("system_reminder", "system_notification", "current_datetime")
    reads_default_rules = True

    def uses_default_hooks(self, payload: dict[str, object]) -> bool:
        return "timestamp" in payload and "transcript_path" not in payload
