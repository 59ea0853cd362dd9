"""Codex's transcripts, which it files by date. Its `response_item` rows hold the conversation; others repeat it."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from memlint.hosts.codex import Codex
from memlint.hosts.events import Json
from memlint.hosts.payloads import object_at, text_at
from memlint.hosts.pieces import Call, Output, Piece
from memlint.hosts.transcripts import Launch, Owner, Transcripts, text_of
from memlint.hosts.turns import ASSISTANT, SUMMARY, USER

_UUID_LENGTH = 36
_INJECTED = ("# AGENTS.md instructions", "<skill>")
_RESULT = r"(?:Chunk ID: .*\n)?(?:(?:Wall time|Original token count|Exit code|Process )[^\n]*\n)+Output:\n"
_STATUS = r"(?:Exit code:|exited with code) (-?\d+)"


class CodexTranscripts(Transcripts):
    host = Codex()
    marks = (b'"response_item"', b'"compacted"')
    row_start = '{"timestamp"'

    def find(self, roots: Collection[Path] | None = None) -> list[Path]:
        folders = (self.host.home / name for name in ("sessions", "archived_sessions"))
        return [file for folder in folders for file in folder.rglob("rollout-*.jsonl")]

    def with_subagents(self, transcript: Path) -> list[Path]:
        session = transcript.stem[-_UUID_LENGTH:]
        later = (file for file in sorted(transcript.parent.glob("rollout-*.jsonl")) if file > transcript)
        return [transcript, *(file for file in later if self.owner(file).session == session)]

    def owner(self, file: Path) -> Owner:
        start, thread = object_at(next(self.rows(file), {}), "payload"), file.stem[-_UUID_LENGTH:]
        parent = text_at(start, "parent_thread_id")
        return Owner(file, text_at(start, "session_id") or parent, thread) if parent else Owner(file, thread)

    def launch(self, file: Path) -> Launch | None:
        first = next(self.rows(file), {})
        folder = text_at(object_at(first, "payload"), "cwd")
        return Launch(text_at(first, "timestamp"), folder) if folder else None

    def pieces(self, row: Json, state: Json) -> Iterator[Piece]:
        item, time = object_at(row, "payload"), text_at(row, "timestamp")
        kind, call_id = text_at(item, "type"), text_at(item, "call_id")
        if row.get("type") == "compacted":
            yield Piece(time, time, SUMMARY, text_at(item, "message"))
        elif row.get("type") != "response_item":
            return
        elif kind == "message" and item.get("role") in (USER, ASSISTANT) and not _is_injected(item):
            said = self.own_words(text_of(item.get("content")))
            yield Piece(text_at(item, "id") or f"{time} {item['role']} {said[:100]}", time, item["role"], said)
        elif kind.endswith("_call"):
            name = text_at(item, "namespace") + text_at(item, "name")
            yield Piece(call_id, time, calls=[Call(call_id, name, _arguments(item))])
        elif kind.endswith("_call_output"):
            yield Piece(f"{call_id} output", time, outputs=[_output(call_id, text_of(item.get("output")))])


def _is_injected(message: Json) -> bool:
    """Return whether Codex wrote a message in the user's name."""
    kinds = object_at(message, "internal_chat_message_metadata_passthrough").get("content_item_kinds")
    is_others = isinstance(kinds, list) and not any(str(kind).startswith(("user.", "unknown")) for kind in kinds)
    return message["role"] == USER and (is_others or text_of(message.get("content")).startswith(_INJECTED))


def _arguments(call: Json) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(given := json.loads(text_at(call, "arguments")), dict):
            command = given.pop("cmd", given.get("command"))
            return given | {"command": command[-1] if isinstance(command, list) and command else command}
    return {"input": call.get("input")}


def _output(call_id: str, text: str) -> Output:
    if header := re.match(_RESULT, text):
        status = re.search(_STATUS, header[0])
        return Output.of_command(call_id, text[header.end() :], int(status[1]) if status else 0)
    return Output(call_id, text)


TRANSCRIPTS = CodexTranscripts()
