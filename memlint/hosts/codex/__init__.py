"""Codex CLI."""

from memlint.hosts.base import Host


class Codex(Host):
    key, name = "codex", "Codex"
    folder, folder_variable = ".codex", "CODEX_HOME"
    session_variable = "CODEX_THREAD_ID"
    shells = ("Bash", "exec_command", "shell", "shell_command")  # the first for hooks, the rest in transcripts
    editing_tools = ("apply_patch",)
    own_tags = ("environment_context", "user_instructions", "turn_aborted", "subagent_notification", "hook_prompt")
    has_sandbox = True
    waits_at_end = False  # three seconds at most
