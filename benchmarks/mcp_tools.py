#!/usr/bin/env python3
"""Time each MCP tool on a generated store: mcp_tools.py [--runs N] NOTES

Needs Linux, and memlint on PATH. The SDK's client drives one server over stdio. Each tool's first call fills the caches
that it needs, and is shown apart from the mean of the calls after it. CPU time is the server's and its children's.
"""

from __future__ import annotations

import argparse
import asyncio
import os
import time
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from sandbox import sandbox
from speed import generate


def calls(note: str, words: list[str], run: int) -> dict[str, dict[str, Any]]:
    topic = " ".join(words[500 + 8 * run : 504 + 8 * run])
    return {
        "search": {"query": topic},
        "read": {"note": note},
        "route": {"paths": [f"src/{words[100 + run]}/service.py"], "query": topic},
        "check": {},
        "sql": {"query": "select type, count(*) from notes group by 1"},
        "add": {"type": "reference", "description": topic, "name": f"new-{run}"},
        "update": {"note": f"new-{run}", "append": "It is reached through the VPN."},
        "verify": {"notes": [f"new-{run}"]},
    }


def server_cpu() -> float:
    (pid,) = (pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split())
    own_and_children = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    return sum(map(int, own_and_children)) / os.sysconf("SC_CLK_TCK")


async def timed(client: Client, tool: str, batch: list[dict[str, Any]]) -> str:
    cpu, wall = server_cpu(), time.perf_counter()
    for arguments in batch:
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
    cpu, wall = server_cpu() - cpu, time.perf_counter() - wall
    return f"{cpu / len(batch) * 1000:6.0f} ms CPU {wall / len(batch) * 1000:6.0f} ms wall"


async def measure(server: StdioServerParameters, rounds: list[dict[str, dict[str, Any]]]) -> None:
    async with Client(server) as client:
        await client.list_tools()
        print(f"start   {server_cpu() * 1000:6.0f} ms CPU")
        for tool in rounds[0]:
            first, *rest = (arguments[tool] for arguments in rounds)
            cold = await timed(client, tool, [first])
            print(f"{tool:7} {await timed(client, tool, rest)}    first {cold}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=int)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    commits, words = generate(options.notes, seed=1)
    note = next(path for _, files in commits for path in files if path.count("-") == 2)
    with sandbox() as box:
        repo = box.repository("store", commits)
        server = StdioServerParameters(command="memlint", args=["mcp"], cwd=repo, env=box.env)
        asyncio.run(measure(server, [calls(note, words, run) for run in range(options.runs + 1)]))


if __name__ == "__main__":
    main()
