#!/usr/bin/env python3
"""Time `memlint index` and `search` on generated transcripts: archive.py [MEGABYTES] [--conversation SHARE]

Prose and tool output are lines of Python's standard library. The rest of each file is the host's bookkeeping.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import resource
import sys
import sysconfig
import time
import uuid
from pathlib import Path

from sandbox import sandbox

SESSION_BYTES = 4 * 2**20
QUERIES = ("why does the socket time out", "self", "decode error in utf-8 header")


def write_session(file: Path, project: Path, text: str, conversation: float, chance: random.Random) -> None:
    def passage(size: int) -> str:
        start = chance.randrange(len(text) - size)
        return text[start : start + size]

    def line(kind: str, content: object) -> str:
        row = {"parentUuid": None, "type": kind, "message": {"role": kind, "content": content}}
        row |= {"uuid": str(uuid.uuid4()), "timestamp": "2026-03-09T12:00:00.000Z", "cwd": str(project)}
        return json.dumps(row | {"sessionId": file.stem}) + "\n"

    with file.open("w") as stream:
        while stream.tell() < SESSION_BYTES:
            lines = [line("user", passage(200))]
            for _ in range(4):
                call = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": passage(150)}}
                output = {"type": "tool_result", "tool_use_id": "1", "content": passage(chance.randrange(8000))}
                lines += [line("assistant", [call]), line("user", [output])]
            lines.append(line("assistant", [{"type": "text", "text": passage(1000)}]))
            rest = int(sum(map(len, lines)) * (1 / conversation - 1))
            stream.writelines(lines + [line("api-request-blob", passage(4000)) for _ in range(rest // 4400)])


def measure(megabytes: int, conversation: float) -> bool:
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    text, chance = "".join(file.read_text("utf-8") for file in library), random.Random(0)
    with sandbox() as box:
        repo = box.repository("project", [(1, {"memory/MEMORY.md": "# Memory\n"})])
        folder = box.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo))
        folder.mkdir(parents=True)
        for _ in range(megabytes * 2**20 // SESSION_BYTES):
            write_session(folder / f"{uuid.uuid4()}.jsonl", repo, text, conversation, chance)

        def timed(*args: str) -> float:
            start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
            box.memlint(repo, *args)
            seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
            processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            print(f"{' '.join(args)}: {seconds:.2f} s ({processor:.2f} s of CPU)")
            return seconds

        first, second = timed("index"), timed("index")
        for query in QUERIES:
            timed("search", query)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        indexed = box.memlint(repo, "index")
        kept = sum(file.stat().st_size for file in Path(indexed["archive"]).rglob("*")) / 2**20
    print(f"{megabytes} MB, {indexed['turns']:,} turns: {peak:.0f} MB of memory, {kept:.0f} MB on disk")
    return first < 60 * megabytes / 1024 and second < 1 and peak < 300


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=int, nargs="?", default=1024)
    parser.add_argument(
        "--conversation", type=float, default=0.5, help="the share of the bytes that is not bookkeeping"
    )
    args = parser.parse_args()
    sys.exit(not measure(args.megabytes, args.conversation))
