"""Copilot CLI's transcripts: a log of events for each session."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from memlint.hosts.copilot import Copilot
from memlint.hosts.copilot.hooks import shell_result
from memlint.hosts.events import Json
from memlint.hosts.payloads import object_at, text_at
from memlint.hosts.pieces import Call, Output, Piece
from memlint.hosts.transcripts import Launch, Owner, Transcripts
from memlint.hosts.turns import ASSISTANT, SUMMARY, USER

_SPEAKERS = {"user.message": USER, "assistant.message": ASSISTANT, "session.compaction_complete": SUMMARY}
_GUIDANCE = r'\n\nTool "[^"\n]*" \w+\. Additional guidance from'  # a hook's


class CopilotTranscripts(Transcripts):
    host = Copilot()
    marks = (b'.message"', b'"tool.execution_', b'"session.compaction_complete"')
    row_start = '{"type"'

    def find(self, roots: Collection[Path] | None = None) -> list[Path]:
        return list(self.host.home.glob("session-state/*/events.jsonl"))

    def owner(self, file: Path) -> Owner:
        return Owner(file, file.parent.name)

    def launch(self, file: Path) -> Launch | None:
        start = object_at(next(self.rows(file), {}), "data")
        folder = text_at(object_at(start, "context"), "cwd")
        return Launch(text_at(start, "startTime"), folder) if folder else None

    def pieces(self, row: Json, state: Json) -> Iterator[Piece]:
        kind, data = text_at(row, "type"), object_at(row, "data")
        piece = Piece(text_at(row, "id"), text_at(row, "timestamp"), agent=text_at(row, "agentId"))
        call_id = text_at(data, "toolCallId")
        if kind in _SPEAKERS:
            said = self.own_words(text_at(data, "content", "summaryContent"))
            yield piece._replace(speaker=_SPEAKERS[kind], said=said)
        elif kind == "tool.execution_start":
            arguments = object_at(data, "arguments") or {"input": data.get("arguments")}
            yield piece._replace(calls=[Call(call_id, text_at(data, "toolName"), arguments)])
        elif kind == "tool.execution_complete":
            error, result = text_at(object_at(data, "error"), "message"), text_at(object_at(data, "result"), "content")
            output = Output.of_command(call_id, *shell_result(re.split(_GUIDANCE, result)[0]))
            yield piece._replace(outputs=[Output(call_id, error, is_error=True) if error else output])


TRANSCRIPTS = CopilotTranscripts()
