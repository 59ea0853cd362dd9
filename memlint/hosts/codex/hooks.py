"""Codex's hook events. They don't say how a command ended, but by then its transcript does."""

import re
from pathlib import Path

from memlint.files import read_from
from memlint.hosts.codex import Codex
from memlint.hosts.events import Hooks, HostEvent, Json, Moment
from memlint.hosts.payloads import USUAL_MOMENTS, text_at, usual_event

_TAIL = 4 * 2**20  # a command's row holds up to a mebibyte of its output


class CodexHooks(Hooks):
    def parse_event(self, payload: Json, name: str) -> HostEvent | None:
        host, moment = Codex(), USUAL_MOMENTS.get(payload["hook_event_name"])
        # It writes its own memories in a session of its own.
        if moment is None or Path(text_at(payload, "cwd")).is_relative_to(host.home / "memories"):
            return None
        has_failed = moment == Moment.AFTER_TOOL and payload.get("tool_name") in host.shells and _has_failed(payload)
        event = usual_event(host, payload, moment, text_at(payload, "tool_response") if has_failed else None)
        return event._replace(is_scripted=moment == Moment.STOP and _is_scripted(event.transcript))


def _has_failed(payload: Json) -> bool:
    rows = read_from(Path(text_at(payload, "transcript_path")), -_TAIL)
    start = rows.rfind(f'"type":"CommandExecution","id":"{text_at(payload, "tool_use_id")}"'.encode())
    return start >= 0 and re.search(rb'"exit_code":[-1-9]', rows[start:].partition(b"\n")[0]) is not None


def _is_scripted(transcript: Path) -> bool:
    return b'"source":"exec"' in read_from(transcript, 0, 2**12)


HOOKS = CodexHooks()
