"""A host's calls to memlint's hooks, and memlint's replies, in terms that all hosts share."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

CONTEXT_TAG = "memlint-context"
START_WORDS = "Loaded by memlint"  # open the instructions that a session starts with
# The room for an answer's context, in UTF-16 code units.
ONE_PAGE = 10_000  # what the strictest host lets through
ALL_PAGES = 50_000  # for the instructions, with a page of other text


def without_injected(text: str, tags: Iterable[str] = ()) -> str:
    """Return the text without what memlint put in the agent's context, and without anything in these tags."""
    if "<" not in text:
        return text
    opening = rf"(?<!`)<({'|'.join([CONTEXT_TAG, *tags])})(?: [^<>\n]*)?>"
    # A wrapper that was cut short runs to the end, unless its tag is only mentioned in a sentence or in code.
    return re.sub(rf"(?sm)(?:^[ \t]*{opening}|<{CONTEXT_TAG}>)\n.*", "", without_elements(text, opening))


def without_elements(text: str, opening: str) -> str:
    """Return the text without each element that is closed. `opening` matches a start tag, with its name as a group."""
    kept, done, unclosed = [], 0, set()
    for tag in re.finditer(opening, text):
        if tag.start() >= done and (closing := f"</{tag[1]}>") not in unclosed:
            if (end := text.find(closing, tag.end())) < 0:
                unclosed.add(closing)  # or each such tag would cost a search to the end
            else:
                kept.append(text[done : tag.start()])
                done = end + len(closing)
    return "".join([*kept, text[done:]])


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
    name: str = ""
    files: tuple[Path, ...] = ()  # that it reads or writes
    subject: str = ""  # its command, path or query
    is_edit: bool = False
    is_shell: bool = False  # in the background too
    is_command: bool = False  # a shell command that has run to its end
    folder: Path = Path()  # in which a command runs
    new_text: str = ""  # that an edit brings
    error: str | None = None  # None unless it failed
    seconds: float | None = None  # that it took, if the host says
    id: str = ""  # the same before and after it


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
    is_scripted: bool = False  # a program reads the agent's answer
    is_from_plugin: bool = False  # which is called in every project, linked or not
    is_borrowed: bool = False  # the hook was set up for another host


class Reply(NamedTuple):
    context: str = ""  # for the agent
    refusal: str = ""  # why the agent may not use this tool, or stop, yet
    notice: str = ""  # for the user


class Hooks(ABC):
    """The defaults are the format that most hosts share."""

    tags_context = False  # it puts tags of its own around a hook's context, and escapes any within
    hides_compaction = False  # it starts no session anew after one, so only its transcript tells

    @abstractmethod
    def parse_event(self, payload: Json, name: str) -> HostEvent | None:
        """Return the event that the host sent, or None if it needs no answer. `name` is from the hook's command."""

    def format_reply(self, event: HostEvent, reply: Reply) -> str:
        """Return what the hook prints."""
        answer: Json = {"systemMessage": reply.notice} if reply.notice else {}
        if reply.refusal:
            answer |= self._refusal(event, reply.refusal)
        elif reply.context:
            answer["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": reply.context}
        return json.dumps(answer)

    def room(self, event: HostEvent) -> int:
        """Return how much context reaches the model in answer to an event."""
        return ALL_PAGES

    def shows_compaction(self, rows: bytes) -> bool:
        """Return whether a stretch of transcript says that the agent lost the text that it started with."""
        return False

    def has_caught_up(self, transcript: Path) -> bool:
        """Return whether the transcript of a session that is ending has all of it yet."""
        return True

    def _refusal(self, event: HostEvent, reason: str) -> Json:
        if event.moment == Moment.STOP:
            return {"decision": "block", "reason": reason}
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **denial}}
