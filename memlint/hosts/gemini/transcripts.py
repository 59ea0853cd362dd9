"""Gemini CLI's transcripts. A row is written again as it grows, and after a summary so are the turns that stay."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from memlint.hosts.events import Json
from memlint.hosts.gemini import Gemini
from memlint.hosts.gemini.hooks import AFTER_A_SUMMARY, shell_result
from memlint.hosts.gemini.settings import launch_folders
from memlint.hosts.payloads import object_at, text_at
from memlint.hosts.pieces import Call, Output, Piece
from memlint.hosts.transcripts import Launch, Owner, Transcripts, blocks_of, text_of
from memlint.hosts.turns import ASSISTANT, SUMMARY, USER

_ATTACHED = r"(?s)\s*--- Content from referenced files ---.*"


class GeminiTranscripts(Transcripts):
    host = Gemini()
    row_start = '{"id"'

    def find(self, roots: Collection[Path] | None = None) -> list[Path]:
        launches = launch_folders().items()
        folders = (own for own, launch in launches if roots is None or any(map(launch.is_relative_to, roots)))
        return [file for folder in folders for file in folder.glob("chats/**/*.jsonl")]

    def with_subagents(self, transcript: Path) -> list[Path]:
        return [transcript, *sorted((transcript.parent / self.owner(transcript).session).glob("*.jsonl"))]

    def owner(self, file: Path) -> Owner:
        session = text_at(next(self.rows(file), {}), "sessionId") or file.stem
        return Owner(file, session) if file.parent.name == "chats" else Owner(file, file.parent.name, session)

    def launch(self, file: Path) -> Launch | None:
        folder = next((launch for own, launch in launch_folders().items() if file.is_relative_to(own)), None)
        return Launch(text_at(next(self.rows(file), {}), "startTime"), str(folder)) if folder else None

    def pieces(self, row: Json, state: Json) -> Iterator[Piece]:
        text, time = text_of(row.get("content")), text_at(row, "timestamp")
        state["is_a_copy"] = text == AFTER_A_SUMMARY or (state.get("is_a_copy") and "$patch" not in row)
        if state["is_a_copy"] or row.get("type") not in (USER, "gemini"):
            return
        speaker = ASSISTANT if row["type"] != USER else SUMMARY if "<state_snapshot>" in text else USER
        yield Piece(text_at(row, "id"), time, speaker, re.sub(_ATTACHED, "", self.own_words(text)))
        for call in blocks_of(row.get("toolCalls")):
            call_id, name = text_at(call, "id"), text_at(call, "name")
            for result in blocks_of(call.get("result"))[:1]:
                response = object_at(object_at(result, "functionResponse"), "response")
                yield Piece(call_id, time, calls=[Call(call_id, name, object_at(call, "args"))])
                yield Piece(f"{call_id} output", time, outputs=[self._output(call_id, response)])

    def _output(self, call_id: str, response: Json) -> Output:
        if error := text_at(response, "error"):
            return Output(call_id, error, is_error=True)
        return Output.of_command(call_id, *shell_result(self.own_words(text_at(response, "output")).strip()))


TRANSCRIPTS = GeminiTranscripts()
