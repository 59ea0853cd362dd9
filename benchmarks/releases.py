#!/usr/bin/env python3
"""Time two installs of memlint through each interface: releases.py [--seed S] [--runs N] NOTES OLD_MEMLINT NEW_MEMLINT

Each has its own copy of one generated store, and they take turns. The ratio is the median of those turns'.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from sandbox import sandbox
from speed import generate


def calls(repo: Path, note: str, query: str, turn: int) -> dict[str, tuple[list[str], dict[str, object] | None]]:
    """Return each job's arguments and, for a hook, its event."""

    def hook(event: str, tool: str = "", **given: str) -> tuple[list[str], dict[str, object]]:
        session = {"session_id": str(turn), "cwd": str(repo), "transcript_path": str(repo / "none.jsonl")}
        details = {"tool_name": tool, "tool_input": given, "prompt": query, "source": "startup"}
        return ["hook"], {"hook_event_name": event, **session, **details}

    return {
        "commit": (["check", "--staged"], None),
        "hook, session start": hook("SessionStart"),
        "hook, prompt": hook("UserPromptSubmit"),
        "hook, read": hook("PreToolUse", "Read", file_path=str(repo / "src/ledger.py")),
        "hook, command": hook("PostToolUse", "Bash", command="make test"),
        "hook, note written": hook("PostToolUse", "Edit", file_path=str(repo / note)),
        "hook, stop": hook("Stop"),
        "check": (["check"], None),
        "check, no cache": (["check", "--no-cache"], None),
        "search": (["search", query], None),
        "add": (["add", "--diff", "--type", "reference", "--description", f"Staging listens on port {turn}"], None),
        "commit of code": (["check", "--staged"], None),
    }


def measure(count: int, seed: int, runs: int, programs: list[Path]) -> dict[str, list[list[float]]]:
    """Return, for each job, the two wall times of each turn."""
    commits, words = generate(count, seed)
    note, query = next(iter(commits[1][1])), Path(next(iter(commits[2][1]))).stem.replace("-", " ")
    times = defaultdict(list)
    with sandbox() as box:
        repos = [box.repository(f"store-{side}", commits) for side in (0, 1)]

        def seconds(side: int, job: str, turn: int) -> float:
            arguments, event = calls(repos[side], note, query, turn)[job]
            if job == "commit of code":
                box.git(repos[side], "commit", "-q", "-m", "Edit a note")
            start = time.perf_counter()
            done = box.run(repos[side], programs[side], *arguments, stdin=json.dumps(event))
            taken = time.perf_counter() - start
            if done.returncode > 1 or any(box.home.rglob("hook-failures.jsonl")):
                raise SystemExit(f"{programs[side]} failed at {job}: {done.stderr}")
            return taken

        for turn in range(runs + 1):
            for repo in repos:
                with (repo / note).open("a") as file:
                    file.write(f"\nAlso {words[3000 + turn]}.\n")
                box.git(repo, "add", note)
            for job in calls(repos[0], note, query, turn):
                taken = {side: seconds(side, job, turn) for side in (turn % 2, 1 - turn % 2)}
                times[job].append([taken[0], taken[1]])
    return {job: turns[1:] for job, turns in times.items()}  # the first fills the caches


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=int)
    parser.add_argument("programs", type=Path, nargs=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    for job, turns in measure(args.notes, args.seed, args.runs, args.programs).items():
        old, new = (1000 * median(side) for side in zip(*turns, strict=True))
        print(f"{job:22}{old:7.0f} ms{new:7.0f} ms{median(b / a for a, b in turns):7.2f}")
