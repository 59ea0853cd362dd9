"""Claude Code."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from memlint.hosts.base import Limits
from memlint.hosts.claude.names import EDITING_TOOLS, FILES, OWN_TAGS, SHELLS, claude_home

if TYPE_CHECKING:
    from memlint.hosts.events import Hooks
    from memlint.hosts.settings import Settings
    from memlint.hosts.turns import Transcripts


class ClaudeCode:
    name = "Claude Code"
    files = FILES
    limits = Limits(
        index_lines=200,
        index_units=25_000,  # though its docs say "25KB"
        import_hops=4,
        reply_units=10_000,  # with one more, the model gets the first 2,000 and a file's path
        tool_bytes=25_000,  # the limit is in tokens, and no token is shorter than a byte
    )
    session_trailer = "Claude-Session"
    session_variable = "CLAUDE_CODE_SESSION_ID"
    shells = SHELLS
    editing_tools = EDITING_TOOLS
    own_tags = OWN_TAGS

    def user_instructions(self) -> list[Path]:
        return [claude_home() / FILES.instructions, *sorted(claude_home().glob("rules/**/*.md"))]

    @property
    def hooks(self) -> Hooks:
        import memlint.hosts.claude.hooks as module

        return module

    @property
    def settings(self) -> Settings:
        import memlint.hosts.claude.settings as module

        return module

    @property
    def transcripts(self) -> Transcripts:
        import memlint.hosts.claude.transcripts as module

        return module
