"""Claude Code transcripts for the tests: the host's real samples, and made-up ones in the same form."""

import json
import re
import uuid
from pathlib import Path

from support import CHECKOUT

SAMPLES = CHECKOUT / "tests/samples/projects/-home-user-project"
ORIGINAL, FORK = "785e0e4d-b303-4e17-9a36-6eacf160dc2e", "becfe24e-8c21-41b2-8f1d-5d4b445aaca1"
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def host_folder(launched_in):
    return Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(launched_in))


def copy_samples(root):
    for sample in SAMPLES.rglob("*.jsonl"):
        file = host_folder(root) / sample.relative_to(SAMPLES)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(sample.read_bytes().replace(b"/home/user/project", bytes(root)))


def call(name, call_id="call", **arguments):
    return [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]


def output(text, call_id="call", **more):
    return [{"type": "tool_result", "tool_use_id": call_id, "content": text, **more}]


class Session:
    def __init__(self, launched_in, day="2026-03-09"):
        self.id, self.cwd, self.day = str(uuid.uuid4()), str(launched_in), day
        self.file = host_folder(launched_in) / f"{self.id}.jsonl"

    def line(self, role, content, **more):
        row = {
            "parentUuid": None,
            "type": role,
            "message": {"role": role, "content": content},
            "uuid": str(uuid.uuid4()),
        }
        row |= {"timestamp": f"{self.day}T12:00:00.000Z", "cwd": self.cwd, "sessionId": self.id, "gitBranch": "main"}
        return json.dumps(row | more, separators=(",", ":")).encode() + b"\n"

    def append(self, data):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self.file.open("ab") as stream:
            stream.write(data)
        return self

    def say(self, *contents):
        """The user and the assistant, in turn."""
        return self.append(b"".join(self.line(("user", "assistant")[n % 2], text) for n, text in enumerate(contents)))


def data_files():
    return [file for file in (Path.home() / ".local/share/memlint").rglob("*") if file.is_file()]


def is_on_disk(text):
    return any(text.encode() in file.read_bytes() for file in data_files())
