"""Claude Code."""

from pathlib import Path

from memlint.hosts.base import Files, Host, Limits


class ClaudeCode(Host):
    key, name = "claude", "Claude Code"
    folder, folder_variable = ".claude", "CLAUDE_CONFIG_DIR"
    session_variable = "CLAUDE_CODE_SESSION_ID"
    session_trailer = "Claude-Session"  # in a commit message
    skills = ".claude/skills"
    shells = ("Bash", "PowerShell")
    editing_tools = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    reading_tools = ("Read",)
    own_tags = (
        *("system-reminder", "task-notification", "teammate-message", "user-prompt-submit-hook", "session-context"),
        *("local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-stdout", "bash-stderr"),
        *("ide_selection", "ide_opened_file", "ide_diagnostics", "browser_instruction"),
    )
    reads_default_rules = True
    files = Files(
        folder=".claude/",
        instructions="CLAUDE.md",
        private_instructions="CLAUDE.local.md",
        at_launch=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        fallbacks=("AGENTS.md", ".claude/AGENTS.md"),
        rules=".claude/rules/",
        loaded_folders=("rules", "agents", "commands"),
        index_name="MEMORY.md",
        subagent_stores="agent-memory",
        config=(".claude/settings.json", ".mcp.json"),
        local_settings=".claude/settings.local.json",
        stamps=("node_type", "originSessionId", "modified"),
        session_stamp="originSessionId",
        edit_stamp="modified",
    )
    limits = Limits(
        index_lines=200,
        index_units=25_000,  # though its docs say "25KB"
        import_hops=4,
        tool_bytes=25_000,  # the limit is in tokens, and no token is shorter than a byte
    )

    @property
    def user_skills(self) -> Path:
        return self.home / "skills"

    def user_instructions(self) -> list[Path]:
        """Return the user's own instruction file, and then their rule files. They may not exist."""
        return [self.home / self.files.instructions, *sorted(self.home.glob("rules/**/*.md"))]
