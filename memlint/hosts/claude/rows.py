"""One line of a Claude Code transcript, read as a turn. The format is the host's own, so nothing in it is assumed."""

import json
import re
from datetime import datetime
from typing import Any

from memlint.hosts.claude.names import OWN_TAGS
from memlint.hosts.events import without_injected
from memlint.hosts.turns import ASSISTANT, CALL, OUTPUT, SUMMARY, USER, Turn, redacted, timestamp
from memlint.notes.secrets import find_secrets

Row = dict[str, Any]

MAX_PROSE = 100_000  # characters
MAX_TOOL = 1_000
_ROW_START = '{"parentUuid"'
# What an IDE attaches to a prompt under names too common for `OWN_TAGS`, and the host's marks of an interruption.
_ATTACHED = (
    r"""(?s)(?<!`)<(terminal(?= name=")|browser(?= tabGroupId=")).*?</\1>|^\[Request interrupted by user[^\]\n]*\]"""
)
_REFUSAL = r"(?s)The user doesn't want to proceed with this tool use\..{0,200}? the user said:\n(.*)"
_SLASH_COMMAND = r"(?s)<command-name>(.*?)</command-name>.*?<command-args>\s*(\S.*?)</command-args>"
# What these print came from memory, and their arguments would match the next search for the same thing.
_OWN_COMMAND = r"\bmemlint (?:search|transcript|route|sql|forget)\b"
_OWN_TOOL = r"mcp__\w*memlint"


def parse_row(line: bytes) -> Row | None:
    """Return a line's object, or None if it is damaged. A row that was appended to a torn one is still read."""
    text = line.decode(errors="replace").removeprefix("\ufeff")
    for start in (0, text.rfind(_ROW_START)):
        try:
            row = json.loads(text[start:])
        except (ValueError, RecursionError):
            continue
        return row if isinstance(row, dict) else None
    return None


def text_at(row: Row, key: str) -> str:
    value = row.get(key)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


class RowReader:
    """Reads one transcript's rows in order."""

    def __init__(self, session: str, agent: str) -> None:
        self._session = session
        self._agent = agent
        self._time = timestamp(datetime.now())  # a row without a time has that of the one before
        self._unwanted: set[str] = set()  # the calls whose output isn't kept
        self._secrets: set[str] = set()  # that the user has typed

    def turn(self, row: Row) -> Turn | None:
        speaker, content = _said(row)
        blocks = _blocks(content)
        said = own_words(_text(blocks)) or _said_in_refusing(blocks)
        prose = redacted(said, MAX_PROSE)
        calls = [self._call(block) for block in blocks if block.get("type") == "tool_use"]
        outputs = [self._output(block) for block in blocks if block.get("type") == "tool_result"]
        text = "\n".join(filter(None, [prose, *calls, *outputs]))
        if not (text and text_at(row, "uuid")):
            return None
        if speaker == USER:
            self._secrets.update(said[start:end] for start, end, _ in find_secrets(said[:MAX_PROSE]))
        for secret in self._secrets:  # the reply may repeat it, with nothing to show what it is
            text = text.replace(secret, "*" * len(secret))
        role = (SUMMARY if row.get("isCompactSummary") else speaker) if prose else CALL if calls else OUTPUT
        session = text_at(row, "sessionId") or self._session
        return Turn(text_at(row, "uuid"), session, self._agent, self._when(row), role, text_at(row, "gitBranch"), text)

    def _when(self, row: Row) -> str:
        try:
            moment = datetime.fromisoformat(text_at(row, "timestamp"))
        except ValueError:
            return self._time
        if 1971 <= moment.year < 3000:
            self._time = timestamp(moment)
        return self._time

    def _call(self, block: Row) -> str:
        name, given = text_at(block, "name"), block.get("input")
        arguments = given if isinstance(given, dict) else {}
        is_own = re.match(_OWN_TOOL, name) or re.search(_OWN_COMMAND, text_at(arguments, "command"))
        if is_own or name == "Read":  # a file's contents are in the file
            self._unwanted.add(text_at(block, "id"))
        # Each argument is redacted with its name, which may be all that marks it as a secret.
        named = (f"{key}: {value}" for key, value in arguments.items() if isinstance(value, str))
        return "" if is_own else redacted("\n".join([name, *sorted(named, key=_is_long)]), MAX_TOOL, OWN_TAGS)

    def _output(self, block: Row) -> str:
        if text_at(block, "tool_use_id") in self._unwanted or _said_in_refusing([block]):
            return ""
        text = _text(_blocks(block.get("content")))
        if not block.get("is_error"):
            return redacted(text, MAX_TOOL, OWN_TAGS)
        text = redacted(text, len(text), OWN_TAGS)  # whole, since the cause of a failure is often at its end
        return text if len(text) <= 2 * MAX_TOOL else f"{text[:MAX_TOOL]}\n…\n{text[-MAX_TOOL:]}"


def _said_in_refusing(blocks: list[Row]) -> str:
    """Return what the user typed as they turned a tool down, which the host passes off as the tool's error."""
    errors = (_text(_blocks(block.get("content"))) for block in blocks if block.get("is_error"))
    return "\n".join(own_words(refusal[1]) for error in errors if (refusal := re.match(_REFUSAL, error)))


def _is_long(argument: str) -> bool:
    return len(argument) > MAX_TOOL // 4


def _said(row: Row) -> tuple[str, object]:
    """Return who speaks in a row, and its content. There is none if the host wrote it in someone's name."""
    attachment, message = (
        part if isinstance(part, dict) else {} for part in (row.get("attachment"), row.get("message"))
    )
    origin = attachment.get("origin") or row.get("origin")
    is_hosts = row.get("isMeta") or attachment.get("isMeta") or row.get("isApiErrorMessage")
    if (
        is_hosts
        or message.get("model") == "<synthetic>"
        or (isinstance(origin, dict) and origin.get("kind") == "task-notification")
    ):
        return "", None
    if attachment.get("type") == "queued_command":  # typed while the agent was working
        return USER, attachment.get("prompt") if attachment.get("commandMode", "prompt") == "prompt" else None
    return (row["type"], message.get("content")) if row.get("type") in (USER, ASSISTANT) else ("", None)


def _blocks(content: object) -> list[Row]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _text(blocks: list[Row]) -> str:
    return "\n".join(text_at(block, "text") for block in blocks if block.get("type") == "text")


def own_words(text: str) -> str:
    """Return a message without what was injected, and with a command as it was typed. One without arguments goes."""
    text = re.sub(_ATTACHED, "", without_injected(text, OWN_TAGS)).lstrip()
    if text.startswith("<bash-input>"):
        return "!" + text.removeprefix("<bash-input>").replace("</bash-input>", "")
    if not text.startswith(("<command-name>", "<command-message>")):
        return text
    command = re.search(_SLASH_COMMAND, text)
    return f"{command[1]} {command[2]}" if command else ""
