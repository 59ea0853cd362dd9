"""What Claude Code calls its files and folders."""

import os
import re
from pathlib import Path

from memlint.hosts.base import Files

FILES = Files(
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
    skills=".claude/skills",
    stamps=("node_type", "originSessionId", "modified"),
    session_stamp="originSessionId",
    edit_stamp="modified",
)
# Around text that Claude Code or an IDE puts in the conversation.
OWN_TAGS: tuple[str, ...] = (
    *("system-reminder", "task-notification", "teammate-message", "user-prompt-submit-hook", "session-context"),
    *("local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-stdout", "bash-stderr"),
    *("ide_selection", "ide_opened_file", "ide_diagnostics", "browser_instruction"),
)
SHELLS: tuple[str, ...] = ("Bash", "PowerShell")
EDITING_TOOLS: tuple[str, ...] = ("Edit", "MultiEdit", "Write", "NotebookEdit")
SLUG_LENGTH = 200


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def project_slug(folder: Path) -> str:
    """Return the name of a project's folder in Claude Code's home. A long one ends in Java's hash of the path."""
    data = str(folder).encode("utf-16-le", "surrogatepass")
    units = memoryview(data).cast("H")
    slug = re.sub("[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= SLUG_LENGTH:
        return slug
    number, digits = 0, ""
    for unit in units:
        number = (31 * number + unit) % 2**32
    number = min(number, 2**32 - number)  # the size of the signed value
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{slug[:SLUG_LENGTH]}-{digits}"
