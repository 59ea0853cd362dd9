#!/usr/bin/env python3
"""Time each MCP tool on a generated store: mcp_tools.py [--runs N] NOTES

Needs memlint on PATH. The SDK's client drives one server over stdio. Each tool's first call fills the caches that it
needs and is shown apart; the other figure is the median wall time of the calls after it.
"""

from __future__ import annotations

import argparse
import asyncio
import time
from statistics import median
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


async def measure(server: StdioServerParameters, note: str, words: list[str], runs: int) -> None:
    started = time.perf_counter()
    async with Client(server) as client:
        await client.list_tools()
        print(f"start   {(time.perf_counter() - started) * 1000:7.0f} ms")
        for tool in calls(note, words, 0):
            times = []
            for run in range(runs + 1):
                started = time.perf_counter()
                result = await client.call_tool(tool, calls(note, words, run)[tool])
                times.append((time.perf_counter() - started) * 1000)
                assert not result.is_error, result.content
            print(f"{tool:7} {median(times[1:]):7.0f} ms   first {times[0]:7.0f} ms", flush=True)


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
        asyncio.run(measure(server, note, words, options.runs))


if __name__ == "__main__":
    main()
