"""Making turns that are fit to keep from what any host's transcript says."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from memlint.hosts.events import Json
from memlint.hosts.payloads import text_at
from memlint.hosts.traits import Traits
from memlint.hosts.turns import ASSISTANT, CALL, OUTPUT, USER, Turn, redacted, timestamp
from memlint.notes.secrets import find_secrets

MAX_PROSE = 100_000  # characters
MAX_TOOL = 1_000
# What these print came from memory, and their arguments would match the next search for the same thing.
OWN_COMMAND = r"\bmemlint (?:search|transcript|route|sql|forget)\b|\.mcp__memlint__"
_OWN_TOOL = r"(?:mcp_\w*)?memlint"


class Call(NamedTuple):
    id: str
    name: str
    arguments: Json


class Output(NamedTuple):
    call: str  # its id
    text: str
    is_error: bool = False

    @classmethod
    def of_command(cls, call: str, text: str, status: int) -> "Output":
        return cls(call, f"Exit code {status}\n{text}" if status else text, bool(status))


class Piece(NamedTuple):
    """What becomes one turn."""

    id: str
    time: str  # in ISO format
    speaker: str = ASSISTANT
    said: str = ""  # without what the host injected
    calls: Sequence[Call] = ()
    outputs: Sequence[Output] = ()
    branch: str = ""
    session: str = ""  # if it is not that of the file
    agent: str = ""  # likewise, a subagent's id


class TurnMaker:
    """Takes one transcript's pieces in order."""

    def __init__(self, host: Traits, session: str, agent: str) -> None:
        self._host = host
        self._session = session
        self._agent = agent
        self._time = timestamp(datetime.now())  # a piece without a time has that of the one before
        self._unwanted: set[str] = set()  # the calls whose output isn't kept
        self._secrets: set[str] = set()  # that the user has typed

    def turn(self, piece: Piece, uuid: str) -> Turn | None:
        prose = redacted(piece.said, MAX_PROSE)
        calls, outputs = list(map(self._call, piece.calls)), list(map(self._output, piece.outputs))
        text = "\n".join(filter(None, [prose, *calls, *outputs]))
        if not (text and piece.id):
            return None
        if piece.speaker == USER:
            self._secrets.update(piece.said[start:end] for start, end, _ in find_secrets(piece.said[:MAX_PROSE]))
        for secret in self._secrets:  # the reply may repeat it, with nothing to show what it is
            text = text.replace(secret, "*" * len(secret))
        role = piece.speaker if prose else CALL if calls else OUTPUT
        whose = (uuid, piece.session or self._session, piece.agent or self._agent, piece.branch)
        uuid, session, agent, branch = (name.encode(errors="replace").decode() for name in whose)
        return Turn(uuid, session, agent, self._when(piece), role, branch, text)

    def _when(self, piece: Piece) -> str:
        try:
            moment = datetime.fromisoformat(piece.time)
        except ValueError:
            return self._time
        if 1971 <= moment.year < 3000:
            self._time = timestamp(moment)
        return self._time

    def _call(self, call: Call) -> str:
        # Some models call tools from a script, which is the `input` of another.
        script = "" if call.name in self._host.editing_tools else text_at(call.arguments, "command", "input")
        is_own = re.match(_OWN_TOOL, call.name) or re.search(OWN_COMMAND, script)
        if is_own or call.name in self._host.reading_tools:  # a file's contents are in the file
            self._unwanted.add(call.id)
        # Each argument is redacted with its name, which may be all that marks it as a secret.
        named = (f"{key}: {value}" for key, value in call.arguments.items() if isinstance(value, str))
        text = "\n".join([call.name, *sorted(named, key=lambda argument: len(argument) > MAX_TOOL // 4)])
        return "" if is_own else redacted(text, MAX_TOOL, self._host.own_tags)

    def _output(self, output: Output) -> str:
        if output.call in self._unwanted:
            return ""
        if not output.is_error:
            return redacted(output.text, MAX_TOOL, self._host.own_tags)
        text = redacted(output.text, len(output.text), self._host.own_tags)  # whole: the cause is often at its end
        return text if len(text) <= 2 * MAX_TOOL else f"{text[:MAX_TOOL]}\n…\n{text[-MAX_TOOL:]}"
