"""Claude Code's transcripts, which it files by launch directory."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from memlint.hosts.claude import ClaudeCode
from memlint.hosts.claude.slugs import SLUG_LENGTH, project_slug
from memlint.hosts.events import Json, without_elements
from memlint.hosts.payloads import object_at, text_at
from memlint.hosts.pieces import Call, Output, Piece
from memlint.hosts.transcripts import Launch, Owner, Transcripts, blocks_of, text_of
from memlint.hosts.turns import ASSISTANT, SUMMARY, USER

# What an IDE attaches to a prompt, under names too common for `own_tags`.
_ATTACHED = r"""(?<!`)<(terminal(?= name=")|browser(?= tabGroupId="))"""
_INTERRUPTED = r"\A\[Request interrupted by user[^\]\n]*\]"
_REFUSAL = r"(?s)The user doesn't want to proceed with this tool use\..{0,200}? the user said:\n(.*)"
_SLASH_COMMAND = r"(?s)(?>.*?<command-name>)(?>(.*?)</command-name>)(?>.*?<command-args>\s*)(\S.*?)</command-args>"


class ClaudeTranscripts(Transcripts):
    host = ClaudeCode()
    marks = (b'"message"', b'"queued_command"')
    row_start = '{"parentUuid"'

    def find(self, roots: Collection[Path] | None = None) -> list[Path]:
        patterns = ("*.jsonl", "*/subagents/**/*.jsonl")
        return [file for folder in self._folders(roots) for pattern in patterns for file in folder.glob(pattern)]

    def with_subagents(self, transcript: Path) -> list[Path]:
        return [transcript, *sorted(transcript.with_suffix("").glob("subagents/**/*.jsonl"))]

    def count_unreadable(self, roots: Collection[Path]) -> int:
        folders = sum(not os.access(folder, os.R_OK | os.X_OK) for folder in self._folders(roots))
        return folders + super().count_unreadable(roots)

    def owner(self, file: Path) -> Owner:
        for folder in file.parents[:3]:
            if folder.name == "subagents":
                session = folder.parent.name
                return Owner(folder.parent.with_name(f"{session}.jsonl"), session, file.stem.removeprefix("agent-"))
        return Owner(file, file.stem)

    def launch(self, file: Path) -> Launch | None:
        time = ""
        for row in self.rows(file):
            time = time or text_at(row, "timestamp")
            if folder := text_at(row, "cwd"):
                return Launch(time, folder)
        return None

    def uuid(self, session: str, piece_id: str) -> str:
        return piece_id  # a fork copies it, and is known by that

    def pieces(self, row: Json, state: Json) -> Iterator[Piece]:
        speaker, content = _said(row)
        blocks = blocks_of(content)
        outputs = [
            Output(text_at(block, "tool_use_id"), text_of(block.get("content")), bool(block.get("is_error")))
            for block in blocks
            if block.get("type") == "tool_result"
        ]
        # What the user typed as they turned a tool down is passed off as the tool's error.
        typed = {each: refusal[1] for each in outputs if each.is_error and (refusal := re.match(_REFUSAL, each.text))}
        calls = (block for block in blocks if block.get("type") == "tool_use")
        yield Piece(
            id=text_at(row, "uuid"),
            time=text_at(row, "timestamp"),
            speaker=SUMMARY if row.get("isCompactSummary") else speaker,
            said=self.own_words(text_of(blocks)) or "\n".join(map(self.own_words, typed.values())),
            calls=[Call(text_at(call, "id"), text_at(call, "name"), object_at(call, "input")) for call in calls],
            outputs=[output for output in outputs if output not in typed],
            branch=text_at(row, "gitBranch"),
            session=text_at(row, "sessionId"),
        )

    def own_words(self, text: str) -> str:
        """A command is given as it was typed. One without arguments goes."""
        text = re.sub(_INTERRUPTED, "", without_elements(super().own_words(text), _ATTACHED)).lstrip()
        if text.startswith("<bash-input>"):
            return "!" + text.removeprefix("<bash-input>").replace("</bash-input>", "")
        if not text.startswith(("<command-name>", "<command-message>")):
            return text
        command = re.match(_SLASH_COMMAND, text)
        return f"{command[1]} {command[2]}" if command else ""

    def _folders(self, roots: Collection[Path] | None) -> list[Path]:
        prefixes = "" if roots is None else tuple(project_slug(root)[:SLUG_LENGTH] for root in roots)
        fixed = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
        return [f for f in self.host.home.glob("projects/*/") if f.name.startswith(prefixes) or f.name == fixed]


def _said(row: Json) -> tuple[str, object]:
    """Return who speaks in a row, and its content. There is none if the host wrote it in someone's name."""
    attachment, message = object_at(row, "attachment"), object_at(row, "message")
    origin = object_at(attachment, "origin") or object_at(row, "origin")
    is_hosts = row.get("isMeta") or attachment.get("isMeta") or row.get("isApiErrorMessage")
    if is_hosts or message.get("model") == "<synthetic>" or origin.get("kind") == "task-notification":
        return "", None
    if attachment.get("type") == "queued_command":  # typed while the agent was working
        return USER, attachment.get("prompt") if attachment.get("commandMode", "prompt") == "prompt" else None
    return (row["type"], message.get("content")) if row.get("type") in (USER, ASSISTANT) else ("", None)


TRANSCRIPTS = ClaudeTranscripts()
