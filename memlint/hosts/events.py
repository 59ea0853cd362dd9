"""A host's calls to memlint's hooks, and memlint's replies, in terms that all hosts share."""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

CONTEXT_TAG = "memlint-context"


def without_injected(text: str, tags: Iterable[str] = ()) -> str:
    """Return the text without what memlint put in the agent's context, and without anything in these tags."""
    # A wrapper that was cut short runs to the end, unless its tag is only mentioned in a sentence or in code.
    opening = rf"(?<!`)<({'|'.join([CONTEXT_TAG, *tags])})(?: [^<>\n]*)?>"
    injected = rf"(?sm){opening}.*?</\1>|(?:^[ \t]*{opening}|<{CONTEXT_TAG}>)\n.*"
    return re.sub(injected, "", text) if "<" in text else text


class Moment(StrEnum):
    SESSION_START = "session start"
    SUBAGENT_START = "subagent start"
    PROMPT = "prompt"
    BEFORE_TOOL = "before tool"
    AFTER_TOOL = "after tool"
    BEFORE_COMPACTION = "before compaction"
    STOP = "stop"
    SESSION_END = "session end"


class ToolCall(NamedTuple):
    name: str
    file: Path | None  # that it reads or writes
    subject: str  # its command, path or query
    is_edit: bool
    is_command: bool  # a shell command that has run to its end
    error: str | None  # None unless it failed
    seconds: float | None = None  # that it took, if the host says
    id: str = ""  # the same before and after it
    is_shell: bool = False  # in the background too
    new_text: str = ""  # that an edit brings


class HostEvent(NamedTuple):
    moment: Moment
    name: str  # the host's own word for it
    session: str
    agent: str  # a subagent's id; empty in the main conversation
    folder: Path  # where the agent is now
    launch_folder: Path
    transcript: Path
    cause: str  # of a session's start or end, such as "resume", "clear" or "compact"
    prompt: str  # the user's own words
    tool: ToolCall
    may_go_on: bool  # at a stop: the agent can be asked to do more
    is_scripted: bool  # a program reads the agent's answer
    is_from_plugin: bool  # which is called in every project, linked or not


class Reply(NamedTuple):
    context: str = ""  # for the agent
    refusal: str = ""  # why the agent may not use this tool, or stop, yet
    notice: str = ""  # for the user


class Hooks(Protocol):
    def parse_event(self, data: bytes) -> HostEvent | None:
        """Return the event that the host sent, or None if it needs no answer."""

    def format_reply(self, event: HostEvent, reply: Reply) -> str:
        """Return what the hook prints."""
